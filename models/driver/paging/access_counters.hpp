#pragma once

#include "models/driver/causes/activity_log.hpp"
#include "models/driver/paging/fault_resolver.hpp"
#include "models/driver/paging/managed_ranges.hpp"

namespace uvasim::driver {

/// Counts one GPU's accesses to each block over a link, and brings over what it keeps using.
class AccessCounters : private DriverPart {
 public:
  AccessCounters(const DriverPart& shared, ManagedRanges& ranges, Migrator& migrator,
                 FaultResolver& resolver, DeviceId gpu);

  /// Null unless accesses to it are counted.
  BlockPtr block_at(const PageTable& table, VirtualAddress address) const;
  void count(const PageTable& table, VirtualAddress address, std::uint32_t accesses);

 private:
  Task<> serve(BlockPtr block);

  ManagedRanges& ranges_;
  Migrator& migrator_;
  FaultResolver& resolver_;
  DeviceId gpu_;
  Semaphore turn_{events_, 1};
  Counter notifications_ = 0;
  TaskGroup tasks_{events_};
};

}  // namespace uvasim::driver
