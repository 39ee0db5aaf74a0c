#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/hardware/memory/extent.hpp"
#include "models/hardware/memory/range_allocator.hpp"

namespace uvasim::driver {

/// The addresses of one device's domain. As in Linux, those of 32 bits are tried first.
class IovaSpace {
 public:
  explicit IovaSpace(std::uint64_t limit);

  /// For a buffer. Addresses are used again as late as they can be, with a gap after each, so that
  /// a stale pointer or an overrun faults.
  std::optional<std::uint64_t> take(std::uint64_t bytes, std::uint64_t alignment);
  void give_back(Extent iovas) { free_.release(iovas.address.value, iovas.bytes); }

  /// For the DMA API, as Linux does: the one of that size which the core gave back last, or else
  /// the highest that is free.
  std::optional<std::uint64_t> take_cached(std::uint32_t core, std::uint64_t bytes);
  std::optional<std::uint64_t> take_highest(std::uint64_t bytes);
  void give_back(std::uint32_t core, Extent iovas);
  void empty_caches();

  /// Those of up to 32 pages are rounded up to a power of two.
  static bool is_cached(std::uint64_t bytes);

 private:
  using Stack = std::vector<std::uint64_t>;

  std::uint64_t limit_;
  RangeAllocator free_;
  std::uint64_t next_low_ = 0;
  std::uint64_t next_high_ = 0;
  std::map<std::pair<std::uint64_t, std::uint32_t>, Stack> caches_;  // by size and core
  std::map<std::uint64_t, Stack> depots_;                            // by size
};

}  // namespace uvasim::driver
