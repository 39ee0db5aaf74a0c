#pragma once

#include <map>
#include <memory>
#include <set>

#include "models/driver/paging/migrator.hpp"
#include "models/driver/paging/prefetches.hpp"
#include "models/driver/policies/placement_policy.hpp"
#include "models/driver/policies/prefetcher.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::driver {

/// Decides what a processor's faults on one block lead to, page by page: a migration, a duplicate,
/// a mapping over a link, or a wait.
class FaultResolver : private DriverPart {
 public:
  struct Outcome {
    PageMask throttled;  // to be tried again at `until`
    Time until{};
    bool lacks_room = false;  // all is to be tried again once other blocks are unlocked
  };

  FaultResolver(const DriverPart& shared, Migrator& migrator);

  /// The caller holds the block's lock. `written` are among `faulted`.
  Task<Outcome> resolve(BlockPtr block, Side side, PageMask faulted, PageMask written);
  /// The pages with those that come along to a side. Other blocks may start to follow.
  PageMask with_prefetched(const BlockPtr& block, Side to, const PageMask& pages,
                           const PageMask& written = {});
  bool follows_counters(ManagedBlock& block, DeviceId gpu, const PageMask& used) {
    return placement_->follows_counters(demand_for(block, gpu, used, {}));
  }

 private:
  using Places = std::map<Side, PageMask>;

  Outcome meet_thrashing(const BlockPtr& block, Side side, const PageMask& faulted);
  PageDemand demand_for(ManagedBlock& block, Side side, const PageMask& pages,
                        const PageMask& written) const;
  Places choose_places(ManagedBlock& block, Side side, PageMask pages, const PageMask& written);
  Side place_by_policy(ManagedBlock& block, Side side, const PageMask& pages,
                       const PageMask& written);
  void send_ahead(const BlockPtr& cause, Side to, const std::vector<VirtualAddress>& addresses);
  Task<> fetch(std::vector<BlockPart> parts, Side to);
  Task<> unpin_later(BlockPtr block, PageMask pages);

  Migrator& migrator_;
  std::unique_ptr<Prefetcher> prefetcher_;
  std::unique_ptr<PlacementPolicy> placement_;
  std::set<std::pair<const ManagedBlock*, Side>> sent_ahead_;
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
