#pragma once

#include <deque>
#include <functional>
#include <span>
#include <vector>

#include "models/driver/paging/access_counters.hpp"

namespace uvasim::driver {

/// Serves one GPU's replayable faults in batches, sorted by address.
class FaultService : public FaultHandler, private DriverPart {
 public:
  FaultService(const DriverPart& shared, ManagedRanges& ranges, Migrator& migrator,
               FaultResolver& resolver, DeviceId gpu);

  bool take_fault(const PageTable& table, VirtualAddress address, bool is_write,
                  std::function<void()> replay) override;
  void count_remote_accesses(const PageTable& table, VirtualAddress address,
                             std::uint32_t count) override {
    counters_.count(table, address, count);
  }
  bool counts_accesses(const PageTable& table, VirtualAddress address) const override {
    return counters_.block_at(table, address) != nullptr;
  }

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

  ManagedRanges& ranges_;
  Migrator& migrator_;
  FaultResolver& resolver_;
  DeviceId gpu_;
  AccessCounters counters_;
  std::deque<Entry> buffer_;
  bool is_serving_ = false;
  Time awake_until_ = Time::min();

  Counter batches_ = 0;
  Time waking_{};
  Time fetching_{};
  Time replaying_{};
  TaskGroup tasks_{events_};
};

}  // namespace uvasim::driver
