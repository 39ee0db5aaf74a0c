#pragma once

#include <map>
#include <optional>

#include "models/driver/spaces/address_range.hpp"
#include "models/driver/terms/driver_settings.hpp"

namespace uvasim::driver {

/// A process's pointers: one range for the CPU and every unified device, and one more for each
/// separate device. Those all start at the same number.
class AddressSpaces {
 public:
  AddressSpaces(const DriverSettings& settings, const Hardware& hardware, Pasid pasid);

  bool is_separate(Side side) const { return side && separate_.contains(*side); }

  /// Before anything is allocated: keeps the CPU's range to addresses that a real process has free.
  void confine(VirtualAddress start, std::uint64_t bytes) {
    unified_ = {start.value, bytes, start.value, start.value + bytes / 2};
  }

  /// Gives the allocation its address. These two throw out_of_memory.
  void add(const AllocationPtr& allocation);
  /// Gives it an address in the device's space too, if that is not its owner's.
  void add_alias(const AllocationPtr& allocation, DeviceId device);
  void remove(const Allocation& allocation);
  /// In the CPU's range, for views. Throws out_of_memory.
  VirtualAddress reserve(std::uint64_t bytes, std::uint64_t alignment, VirtualAddress wanted);
  void unreserve(VirtualAddress start, std::uint64_t bytes) { unified_.unreserve(start, bytes); }

  std::optional<Place> find(Pointer pointer) const;
  /// What a device is handed for a pointer. Throws illegal_address if that number would mean
  /// another buffer there.
  VirtualAddress address_for(DeviceId device, Pointer pointer) const;
  /// Adds to the message of a fault on that side which buffer its address is in or near.
  void explain(Side side, Fault& fault) const;

 private:
  const AddressRange& range_of(Side side) const {
    return is_separate(side) ? separate_.at(*side) : unified_;
  }
  AddressRange& range_of(Side side) { return is_separate(side) ? separate_.at(*side) : unified_; }
  VirtualAddress place(const AllocationPtr& allocation, Side side);

  const Hardware& hardware_;
  AddressRange unified_;
  std::map<DeviceId, AddressRange> separate_;
};

}  // namespace uvasim::driver
