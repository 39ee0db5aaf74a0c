#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "models/driver/terms/region.hpp"
#include "models/hardware/device/dma_engine.hpp"
#include "models/hardware/device/fill_pattern.hpp"
#include "sim/ptx/module.hpp"
#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::driver {

class WrittenPages;

/// Gets an offset in the allocation, and the bytes from there on to write.
using Writer = std::function<void(std::uint64_t offset, std::span<std::byte>)>;

/// Some bytes from a pointer on, or all of the allocation that it points into.
struct NamedRange {
  Pointer start;
  std::optional<std::uint64_t> bytes;
};

struct LaunchRequest {
  DeviceId device = 0;
  const ptx::Module* module = nullptr;
  const ptx::Kernel* kernel = nullptr;
  simt::Dim3 grid;
  simt::Dim3 block;
  std::vector<std::byte> parameters;
  std::uint64_t dynamic_shared = 0;
  std::optional<std::uint32_t> registers;
  std::vector<NamedRange> named;  // by the parameters
  bool is_cooperative = false;    // all of its blocks must fit the GPU at once
  bool is_preloaded = false;      // as a graph's kernels are, while the one before runs
  std::vector<std::shared_ptr<WrittenPages>> watched;
  std::optional<simt::Dim3> cluster;  // unless it is the kernel's own

  std::optional<simt::Dim3> cluster_in_effect() const {
    return cluster ? cluster : kernel->required_cluster;
  }
};

/// Bytes of a copy, by their offset from its start.
struct CopyPart {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

struct CopyRequest {
  /// Which ends the caller says are the host's.
  struct Direction {
    bool from_host = false;
    bool to_host = false;
  };

  Pointer from;
  Pointer to;
  std::uint64_t bytes = 0;
  std::optional<Direction> direction;
  std::optional<DeviceId> by;
  Layout from_layout;
  Layout to_layout;
  bool is_through_stage = false;  // of `by`, an FPGA
  Side near;  // the GPU that copies between buffers which no device owns, if one does
  /// If set, it is asked when the copy's turn has come, and only these are copied.
  std::function<std::vector<CopyPart>()> parts;
};

/// The CPU's part in a copy that a design makes needless: it takes the faults of the one buffer.
struct InPlaceAccess {
  Region buffer;
  std::uint64_t bytes = 0;
  bool is_write = false;
  bool is_asynchronous = false;
  /// Gives the bytes to write at an offset, or takes those that were read. May be empty.
  std::function<void(std::uint64_t offset, std::span<std::byte>)> exchange;
};

struct MemsetRequest {
  Pointer target;
  FillPattern value;  // only a GPU fills with more than one byte
  std::uint64_t bytes = 0;
  Layout layout;
  Side near;  // the GPU that fills a buffer which no device owns
};

/// What is left out stays as it was.
struct Advice {
  std::optional<bool> read_mostly;
  std::optional<Side> preferred_location;
  std::vector<Side> accessed_by;
  bool drops_preference = false;
  std::vector<Side> not_accessed_by;
};

/// Transfers at addresses of the workload's own, which may lie in any buffers.
struct ListedTransfers {
  std::function<TrafficJob::Transfer()> next;
  /// Where such an address is.
  std::function<Place(VirtualAddress)> find;
};

/// `count` transfers of `size` bytes, within `window` bytes from `start`.
struct DmaRequest {
  DeviceId device = 0;
  Pointer start;
  bool is_write = false;
  std::uint8_t value = 0;
  std::uint64_t size = 0;
  std::uint64_t count = 0;
  std::uint64_t window = 0;
  std::optional<std::uint64_t> random_seed;  // without one, in order
  bool chases = false;  // follows pointers instead; with no `count`, once round
  std::optional<std::uint32_t> outstanding;
  Time interval{};                        // the least between the starts of two transfers
  std::function<void(Time)> on_transfer;  // gets how long each took; may be empty
  std::optional<ListedTransfers> listed;  // instead of `start` and `window`; `size` is the largest
  std::uint64_t stream_number = 0;        // among those of all processes; set by the driver
};

/// For Linux's DMA API. An unmapping need not repeat the size and the direction.
struct MappingRequest {
  DeviceId device = 0;
  Pointer start;
  std::optional<std::uint64_t> bytes;
  std::optional<DmaDirection> direction;
  bool is_prepaid = false;  // it was made before the workload began
};

/// Writes `value` to a u32, or with `polling` reads it until it holds that.
struct FlagRequest {
  struct Polling {
    bool takes_more = false;
    Time interval{};
  };

  Side by;
  Pointer at;
  std::uint32_t value = 0;
  std::optional<Polling> polling;
};

}  // namespace uvasim::driver
