#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

#include "models/driver/terms/hardware.hpp"
#include "models/hardware/memory/range_allocator.hpp"

namespace uvasim::driver {

/// A range of virtual addresses, and what lies where in it.
class AddressRange {
 public:
  /// The host's buffers, and devices', are put from their own starting points upwards.
  AddressRange(std::uint64_t start, std::uint64_t bytes, std::uint64_t first_for_host,
               std::uint64_t first_for_devices)
      : free_(start, bytes),
        next_for_host_(first_for_host),
        next_for_devices_(first_for_devices),
        next_for_reserving_(start + bytes / 4 * 3) {}

  /// The allocation's first page here, with an unmapped page behind its last. Freed addresses are
  /// used again as late as possible, so that a stale pointer faults.
  std::optional<VirtualAddress> add(const AllocationPtr& allocation, std::uint64_t alignment);
  void remove(VirtualAddress first_page);
  /// At `wanted` or the next room after it. They lie apart from buffers, so that they can grow.
  std::optional<VirtualAddress> reserve(std::uint64_t bytes, std::uint64_t alignment,
                                        VirtualAddress wanted);
  void unreserve(VirtualAddress start, std::uint64_t bytes) { free_.release(start.value, bytes); }

  /// The offset may lie before or behind the allocation, but within its pages.
  std::optional<Place> find(VirtualAddress address) const;
  /// For a fault's message, such as "16 B past the end of buffer 'a' (4 KiB, on gpu0)".
  std::string describe(VirtualAddress address, const Hardware& hardware) const;

 private:
  RangeAllocator free_;
  std::uint64_t next_for_host_;
  std::uint64_t next_for_devices_;
  std::uint64_t next_for_reserving_;
  std::map<VirtualAddress, AllocationPtr> live_;                // by first page
  std::deque<std::pair<VirtualAddress, AllocationPtr>> freed_;  // the latest few
};

}  // namespace uvasim::driver
