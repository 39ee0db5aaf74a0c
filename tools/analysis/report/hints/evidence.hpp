#pragma once

#include <initializer_list>
#include <vector>

#include "sim/base/lookup.hpp"
#include "tools/analysis/report/hints/hints.hpp"
#include "tools/analysis/report/phrases.hpp"

namespace uvasim::report {

/// A run's figures, and the hints that have been drawn from them.
struct Evidence {
  /// Nothing that concerns less of the run's time is worth a hint.
  static constexpr double least_weight = 0.1;

  const Result& result;
  const Profile& profile;
  std::vector<Hint> hints;

  using Activities = std::initializer_list<Activity>;

  double share_of(Time time) const { return fraction_of(time, result.window()); }
  double share_of(Activities activities) const {
    Time time{};
    for (const Activity activity : activities) time += result.time_in(activity);
    return share_of(time);
  }
  /// The part of that for which they waited for the limits that `is_meant` picks.
  template <class Pick>
  double share_of(Activities activities, Pick is_meant, Time Cause::*amount = &Cause::time) const {
    Time time{};
    for (const TimeShare& share : result.breakdown) {
      if (!is_among(share.activity, activities)) continue;
      for (const Cause& cause : share.causes) {
        if (is_meant(cause.limit)) time += cause.*amount;
      }
    }
    return share_of(time);
  }

  /// Both ways together.
  std::uint64_t bytes_over_busiest_link() const {
    std::uint64_t most = 0;
    for (const LinkUse& link : result.links)
      most = std::max(most, link.upstream_bytes + link.downstream_bytes);
    return most;
  }

  /// `weight` is the share of the time that the hint's advice could save.
  void add(double weight, std::string title, std::string text) {
    if (weight >= least_weight) hints.push_back({std::move(title), std::move(text), weight});
  }
};

void examine_transfers(Evidence& evidence);
void examine_kernels(Evidence& evidence);

}  // namespace uvasim::report
