#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "models/driver/causes/cause_ledger.hpp"
#include "models/driver/causes/host_pace.hpp"
#include "models/driver/terms/observer.hpp"
#include "models/hardware/common/context.hpp"
#include "sim/base/result/result.hpp"
#include "sim/transport/scope_guard.hpp"

namespace uvasim::driver {

/// Finds out where the time goes, and what work waited for meanwhile. Activities that overlap
/// share that time equally, so the shares add up to the whole run.
class ActivityLog {
 public:
  ActivityLog(const Context& driver, const Observers& observers, HostPace& pace);

  /// The activity goes on for as long as the result lives.
  ScopeGuard during(Activity activity) {
    change(activity, +1);
    return ScopeGuard([this, activity] { change(activity, -1); });
  }
  /// For how long nothing has gone on but polls.
  Time idle_time();
  /// The same, but for polls and kernels.
  Time quiet_time();
  /// All so far was the warm-up. Must follow each reset of the statistics at once.
  void end_warm_up();

  /// Fills in the result's breakdown and bottleneck, at the end and after its statistics.
  void report(Result& result);

  Time longest_poll_interval{};

 private:
  struct Record {
    int under_way = 0;
    Time share{};
    Time work{};
  };
  static constexpr Activity first_overhead = Activity::driver_call;

  static bool is_under_way(const Record& record) { return record.under_way > 0; }
  Record& record_of(Activity activity) { return records_.at(static_cast<std::size_t>(activity)); }
  void change(Activity activity, int step);
  void share_out_time();
  bool gets_share(Activity activity);
  TimeShare explain(Activity activity, Time time) const;

  const EventQueue& events_;
  const Observers& observers_;
  HostPace& pace_;
  Sampling& sampling_;
  CauseLedger ledger_;
  std::array<Record, activity_count> records_;
  std::vector<Activity> sharers_;  // of the time that passes now
  Time shared_until_{};
  Time busy_until_{};
  Time stirring_until_{};
};

}  // namespace uvasim::driver
