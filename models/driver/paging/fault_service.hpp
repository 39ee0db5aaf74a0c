#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "models/driver/causes/activity_log.hpp"
#include "models/driver/paging/fault_resolver.hpp"
#include "models/driver/paging/managed_ranges.hpp"

namespace uvasim::driver {

/// Serves one GPU's replayable faults in batches, sorted by address, and its access counters.
class FaultService : public FaultHandler, private DriverPart {
 public:
  FaultService(const DriverPart& shared, ManagedRanges& ranges, Migrator& migrator,
               FaultResolver& resolver, DeviceId gpu);

  bool take_fault(const PageTable& table, VirtualAddress address, bool is_write,
                  std::function<void()> replay) override;
  void count_remote_access(const PageTable& table, VirtualAddress address) override;

 private:
  struct Entry {
    BlockPtr block;
    SpaceId space = 0;
    VirtualAddress address;
    bool is_write = false;
    std::function<void()> replay;
  };

  void enter(Entry entry);
  Task<> serve_all();
  Task<> serve_batch(std::vector<Entry> batch);
  /// Returns false if the rest of the batch has to wait. Takes the faults that must come later.
  Task<bool> serve_block(std::span<Entry> faults);
  bool is_satisfied(const Entry& entry) const;
  Task<> migrate_hot_block(BlockPtr block);

  ManagedRanges& ranges_;
  Migrator& migrator_;
  FaultResolver& resolver_;
  DeviceId gpu_;
  std::deque<Entry> buffer_;
  bool is_serving_ = false;

  Counter batches_ = 0;
  Counter notifications_ = 0;
  Time waking_{};
  Time fetching_{};
  Time replaying_{};
  TaskGroup tasks_{events_};
};

}  // namespace uvasim::driver
