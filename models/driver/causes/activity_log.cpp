#include "models/driver/causes/activity_log.hpp"

#include <algorithm>
#include <utility>

#include "sim/base/result/bottleneck.hpp"

namespace uvasim::driver {
namespace {

// A cause with less of its activity's time is not reported.
constexpr std::int64_t least_cause_in = 200;

}  // namespace

ActivityLog::ActivityLog(const Context& driver, const Observers& observers, HostPace& pace)
    : events_(driver.events()),
      observers_(observers),
      pace_(pace),
      sampling_(driver.sampling()),
      ledger_(driver.holdups()) {
  driver.watch_phases([this] { ledger_.turn_if_due(events_.now()); });
}

void ActivityLog::change(Activity activity, int step) {
  observers_.notify(&Observer::on_activity, activity, step);
  share_out_time();
  Record& record = record_of(activity);
  const bool was_idle = record.under_way == 0;
  record.under_way += step;
  if (activity == Activity::faults) {
    sampling_.faults_under_way = static_cast<std::uint32_t>(record.under_way);
    if (step > 0) ++sampling_.faults_begun;
  }
  if (activity >= first_overhead || (!was_idle && record.under_way > 0)) return;

  sharers_.clear();
  for (std::size_t index = 0; index < static_cast<std::size_t>(first_overhead); ++index) {
    if (gets_share(static_cast<Activity>(index))) sharers_.push_back(static_cast<Activity>(index));
  }
  ledger_.turn_to(events_.now(), sharers_);
}

void ActivityLog::share_out_time() {
  Time left = events_.now() - std::exchange(shared_until_, events_.now());
  for (Record& record : records_) record.work += left * record.under_way;
  std::int64_t waiting_for_share = std::ssize(sharers_);
  for (const Activity activity : sharers_) {
    const Time share = left / waiting_for_share--;
    record_of(activity).share += share;
    left -= share;
  }
  std::find_if(&record_of(first_overhead), &record_of(Activity::waiting), is_under_way)->share +=
      left;
  if (std::any_of(records_.data(), &record_of(Activity::polling), is_under_way))
    busy_until_ = events_.now();
  if (std::any_of(records_.data(), &record_of(Activity::polling), [this](const Record& record) {
        return is_under_way(record) && &record != &record_of(Activity::kernel);
      }))
    stirring_until_ = events_.now();
}

Time ActivityLog::quiet_time() {
  share_out_time();
  return events_.now() - stirring_until_;
}

Time ActivityLog::idle_time() {
  share_out_time();
  return events_.now() - busy_until_;
}

void ActivityLog::end_warm_up() {
  share_out_time();
  for (Record& record : records_) record.share = record.work = {};
  record_of(Activity::warm_up).share = events_.now();
  ledger_.start_anew(events_.now());
  pace_.start_anew();
}

bool ActivityLog::gets_share(Activity activity) {
  const bool can_stall = activity == Activity::kernel || activity == Activity::host_access ||
                         activity == Activity::staging;
  const bool is_stalled = can_stall && is_under_way(record_of(Activity::faults));
  return is_under_way(record_of(activity)) && !is_stalled;
}

TimeShare ActivityLog::explain(Activity activity, Time time) const {
  TimeShare share{activity, time, ledger_.causes_of(activity),
                  records_.at(static_cast<std::size_t>(activity)).work};
  if (activity == Activity::driver_call) share.causes = pace_.causes_of(time);
  if (activity == Activity::waiting) {
    share.causes = {{Limit::submission,
                     {"driver"},
                     "the latency of submitting each command and of seeing its end",
                     time,
                     time}};
  }
  std::erase_if(share.causes,
                [&](const Cause& cause) { return cause.time < time / least_cause_in; });
  return share;
}

void ActivityLog::report(Result& result) {
  share_out_time();
  ledger_.turn(events_.now());
  for (std::size_t index = 0; index < records_.size(); ++index) {
    const Time share = records_.at(index).share;
    if (share > Time::zero())
      result.breakdown.push_back(explain(static_cast<Activity>(index), share));
  }
  std::ranges::stable_sort(result.breakdown, std::greater(), &TimeShare::time);

  const TimeShare* largest = first_that(
      result.breakdown, [](const TimeShare& share) { return share.activity != Activity::warm_up; });
  if (largest == nullptr) return;
  const Time calls = std::min(pace_.calls(), result.window());
  const bool is_paced_by_host = largest->activity != Activity::driver_call &&
                                calls > std::max(largest->time, ledger_.longest_occupation());
  result.limiting = is_paced_by_host ? explain(Activity::driver_call, calls) : *largest;
  result.bottleneck = describe_bottleneck(result);
}

}  // namespace uvasim::driver
