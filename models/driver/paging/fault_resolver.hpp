#pragma once

#include <memory>

#include "models/driver/paging/migrator.hpp"
#include "models/driver/policies/prefetcher.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::driver {

/// Decides what a processor's faults on one block lead to: a migration, a duplicate, a mapping
/// over the link, or a wait.
class FaultResolver : private DriverPart {
 public:
  enum class Outcome : std::uint8_t {
    served,
    throttled,  // try again at the block's thrashing.throttled_until()
    no_room,    // try again once other blocks are unlocked
  };

  FaultResolver(const DriverPart& shared, Migrator& migrator);

  /// The caller holds the block's lock. `written` are among `faulted`.
  Task<Outcome> resolve(BlockPtr block, Side side, PageMask faulted, PageMask written);

 private:
  bool stays_on_host(ManagedBlock& block, DeviceId gpu, const PageMask& faulted) const;
  Task<> unpin_later(BlockPtr block);

  Migrator& migrator_;
  std::unique_ptr<Prefetcher> prefetcher_;
  Users faults_{Flow::paging};
  Users all_users_{Flow::paging | Flow::kernel | engine_flows};
  Time throttled_{};
  Time throttled_until_{};
  Time deciding_{};
  Counter throttles_ = 0;
  Counter pins_ = 0;
  TaskGroup tasks_{events_};
};

}  // namespace uvasim::driver
