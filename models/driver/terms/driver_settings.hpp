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
  std::uint32_t staging_buffers = 2;
  std::uint32_t queue_depth = 1024;

  Time launch_time = 4us;
  Time call_time = 2us;
  Time submit_latency = 3us;
  Time completion_latency = 2us;
  Time allocation_time = 10us;
  Time page_time = 100ns;
  Time page_fault_time = 700ns;
  Bandwidth zeroing_bandwidth{10e9};
  Time rdma_pin_time = 100us;
  Time interrupt_time = 3us;
  Time page_request_time = 5us;
  std::uint32_t flush_entries = 256;
  Time flush_period = 10ms;
  FragmentationSettings fragmentation;
  PagingSettings paging;

  void declare(SettingsDeclarer& declarer);
};

}  // namespace uvasim::driver
