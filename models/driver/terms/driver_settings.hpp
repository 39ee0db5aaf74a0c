#pragma once

#include <cstdint>

#include "models/driver/terms/fragmentation.hpp"
#include "models/driver/terms/paging_settings.hpp"
#include "sim/base/settings.hpp"

namespace uvasim::driver {

enum class DefaultMemory : std::uint8_t { mirrored, pinned, pageable, managed };
enum class AddressSpace : std::uint8_t { separate, unified };
enum class PinnedZone : std::uint8_t { any, low };
enum class HostMemory : std::uint8_t { pageable, pinned };
enum class PeerCopies : std::uint8_t { automatic, direct, staged };

/// Of the calls that manage virtual memory, as measured on an H100's host.
struct MappingSettings {
  Time call_time = 600ns;
  Time create_time = 7700ns;
  Time create_page_time = 15ns;
  Time access_time = 21us;
  Time access_page_time = 85ns;
  Time unmap_time = 15us;
  Time unmap_page_time = 35ns;

  void declare(SettingsDeclarer& declarer);
};

/// Of Linux's DMA API. Its own benchmark maps eight pages in 0.2 us.
struct DmaApiSettings {
  Time direct_time = 20ns;
  Time call_time = 120ns;
  Time page_time = 10ns;
  Time iova_time = 200ns;

  void declare(SettingsDeclarer& declarer);
};

struct DriverSettings {
  AddressSpace address_space = AddressSpace::unified;
  bool share_page_tables = false;
  DefaultMemory default_memory = DefaultMemory::mirrored;
  HostMemory mirror_memory = HostMemory::pageable;
  PeerCopies peer_copies = PeerCopies::automatic;
  PinnedZone pinned_zone = PinnedZone::any;
  std::uint64_t pinned_page_size = 0;
  std::uint64_t bounce_size = 64 * MiB;
  std::uint64_t staging_size = 512 * KiB;
  std::uint64_t peer_staging_size = 0;
  std::uint64_t cached_source_size = 0;
  std::uint32_t staging_buffers = 2;
  std::uint32_t queue_depth = 1024;

  // Measured on an H100's host, from C.
  Time launch_time = 3200ns;
  Time call_time = 1500ns;
  Time submit_latency = 2us;
  Time completion_latency = 1300ns;
  Time allocation_time = 33us;
  Time page_time = 100ns;
  Time pin_time = 65ns;
  Time pinned_page_time = 200ns;
  Time page_fault_time = 700ns;
  Time page_release_time = 140ns;
  Bandwidth zeroing_bandwidth{8.5e9};
  Time rdma_pin_time = 100us;
  Time interrupt_time = 3us;
  Time page_request_time = 5us;
  std::uint32_t page_request_threads = 4;
  std::uint32_t flush_entries = 256;
  Time flush_period = 10ms;
  MappingSettings mappings;
  DmaApiSettings dma;
  FragmentationSettings fragmentation;
  PagingSettings paging;

  void declare(SettingsDeclarer& declarer);
};

}  // namespace uvasim::driver
