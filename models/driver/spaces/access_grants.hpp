#pragma once

#include <set>
#include <utility>

#include "models/driver/frames/system_memory.hpp"
#include "models/driver/spaces/address_spaces.hpp"
#include "models/driver/spaces/process_tables.hpp"
#include "models/driver/terms/driver_part.hpp"

namespace uvasim::driver {

/// Decides which devices reach each allocation, and keeps their tables and the IOMMU in step with
/// that. A shared range grants nothing by itself.
class AccessGrants : private DriverPart {
 public:
  AccessGrants(const DriverPart& shared, AddressSpaces& spaces, ProcessTables& tables)
      : DriverPart(shared), spaces_(spaces), tables_(tables) {}

  void add(const AllocationPtr& allocation);
  void remove(const AllocationPtr& allocation);
  /// These two come before and after a change of its frames.
  void withdraw(Allocation& allocation);
  void renew(const AllocationPtr& allocation);

  /// Whether registering would change anything.
  bool can_register(const Allocation& allocation, DeviceId device) const;
  /// The allocation must have all of its frames.
  void set_registered(const AllocationPtr& allocation, DeviceId device, bool registered);
  void set_peer_access(DeviceId device, DeviceId owner, bool enabled);
  bool has_peer_access(DeviceId device, DeviceId owner) const {
    return peers_.contains({device, owner});
  }
  /// The same for one buffer of a device.
  void set_shared(const AllocationPtr& allocation, DeviceId device, bool is_shared);
  /// For an allocation that has `rights`.
  void set_right(const AllocationPtr& allocation, Side side, Right right);
  /// The device reaches it for as long as the result lives.
  ScopeGuard lend(const AllocationPtr& allocation, DeviceId device);
  /// The two ways in which a device may reach pageable memory as it is.
  bool shares_tables(DeviceId device) const;
  bool faults_on_pageable_memory(DeviceId device) const;
  /// Nothing if it stays on the host.
  std::optional<PagingStyle> style_of_pageable_memory() const;

 private:
  bool is_separate_gpu(Side side) const;
  bool is_wanted(const Allocation& allocation, DeviceId device) const;
  void update(const AllocationPtr& allocation, DeviceId device);
  void grant(const AllocationPtr& allocation, DeviceId device);
  void revoke(Allocation& allocation, DeviceId device);
  void map(const Allocation& allocation, DeviceId device, const Extents& targets,
           std::uint64_t page_size);
  void unmap(const Allocation& allocation, DeviceId device);

  AddressSpaces& spaces_;
  ProcessTables& tables_;
  std::set<std::pair<DeviceId, DeviceId>> peers_;  // a device, and the owner that it may reach
  std::map<std::pair<DeviceId, VirtualAddress>, AllocationPtr> on_devices_;
};

}  // namespace uvasim::driver
