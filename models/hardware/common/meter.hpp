#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "models/hardware/common/context.hpp"
#include "sim/base/text.hpp"

namespace uvasim {

/// The statistics and holdups that one kind of work moves only when it is timed. Work that is not
/// gets its due of them from a sample, so that the reports stay true to the whole.
class Meter {
 public:
  using Readings = std::vector<double>;
  /// `far` is for the parts beyond a link.
  enum class Reach : std::uint8_t { none, near, far };

  Meter(Context context, std::function<Reach(std::string_view statistic)> reach_of)
      : context_(std::move(context)), reach_of_(std::move(reach_of)) {}

  static bool is_of_links(std::string_view statistic) {
    return contains(statistic, "stream_") || contains(statistic, ".iotlb.") ||
           contains(statistic, ".atc.") || statistic.ends_with(".ats_requests");
  }

  Readings read() {
    find_dials();
    Readings readings;
    readings.reserve(dials_.size());
    for (const Dial& dial : dials_) readings.push_back(value_of(dial));
    return readings;
  }

  /// What each unit of work has added since `start`.
  Readings since(const Readings& start, double units, Flow flow, bool is_far) {
    Readings rates = read();
    for (std::size_t index = 0; index < rates.size(); ++index) {
      const Dial& dial = dials_[index];
      const auto* place = std::get_if<std::size_t>(&dial.source);
      const bool counts = (is_far || dial.reach == Reach::near) &&
                          (place == nullptr || overlap(holdup(*place).users->flows(), flow));
      const double added = rates[index] - (index < start.size() ? start[index] : 0);
      rates[index] = counts && units > 0 ? std::max(added, 0.0) / units : 0;
    }
    return rates;
  }

  /// Adds what is missing, for so many units since `start`. Holdups that follow from statistics
  /// come after those, and so find nothing missing.
  void top_up(const Readings& start, const Readings& rates, double units, Flow flow) {
    for (std::size_t index = 0; index < std::min(start.size(), rates.size()); ++index) {
      if (rates[index] == 0) continue;
      Dial& dial = dials_[index];
      const double missing = start[index] + rates[index] * units - value_of(dial) + dial.rest;
      const auto whole = static_cast<std::int64_t>(std::max(missing, 0.0));
      dial.rest = std::max(missing, 0.0) - static_cast<double>(whole);
      if (auto* const* counter = std::get_if<Counter*>(&dial.source)) {
        **counter += static_cast<Counter>(whole);
      } else if (auto* const* time = std::get_if<Time*>(&dial.source)) {
        **time += Time{whole};
      } else {
        Holdup& part = holdup(std::get<std::size_t>(dial.source));
        part.estimated += Time{whole};
        part.users->note(flow);
      }
    }
  }

 private:
  struct Dial {
    std::variant<Counter*, Time*, std::size_t> source;  // or a holdup's place
    Reach reach = Reach::near;
    double rest = 0;
  };

  /// The others count what happens with timing or without.
  static bool needs_timing(std::string_view statistic) {
    static constexpr auto keys = std::to_array<std::string_view>(
        {"hits", "misses", "merged", "atomics", "crossings", "writes", "activations", "read_bytes",
         "written_bytes", "page_walks", "prefetch_walks", "walk_reads", "walk_ns", "translating_ns",
         "issued_operations", "shared_passes", "ats_requests", "write_backs", "snoops"});
    const std::string_view key = statistic.substr(statistic.rfind('.') + 1);
    return contains(key, "stream_") || std::ranges::count(keys, key) > 0;
  }
  static bool needs_timing(Limit limit) {
    return limit >= Limit::walkers && limit <= Limit::round_trips && limit != Limit::launch &&
           limit != Limit::engine_start && limit != Limit::cpu_faults;
  }

  /// Some parts register themselves only when they are first used.
  void find_dials() {
    const auto statistics = context_.environment().statistics.entries();
    for (const Statistics::Entry& entry : statistics.subspan(statistics_seen_)) {
      const Reach reach = needs_timing(entry.name) ? reach_of_(entry.name) : Reach::none;
      if (reach != Reach::none)
        std::visit([&](auto* total) { dials_.push_back({total, reach}); }, entry.source);
    }
    statistics_seen_ = statistics.size();
    for (; holdups_seen_ < context_.holdups().size(); ++holdups_seen_) {
      const Holdup& part = holdup(holdups_seen_);
      if (needs_timing(part.limit))
        dials_.push_back(
            {holdups_seen_, part.node == context_.node_name() ? Reach::near : Reach::far});
    }
  }
  Holdup& holdup(std::size_t place) const { return context_.environment().holdups[place]; }
  double value_of(const Dial& dial) const {
    if (auto* const* counter = std::get_if<Counter*>(&dial.source))
      return static_cast<double>(**counter);
    auto* const* time = std::get_if<Time*>(&dial.source);
    return static_cast<double>(
        (time != nullptr ? **time : holdup(std::get<std::size_t>(dial.source)).total()).count());
  }

  Context context_;
  std::function<Reach(std::string_view)> reach_of_;
  std::vector<Dial> dials_;
  std::size_t statistics_seen_ = 0;
  std::size_t holdups_seen_ = 0;
};

}  // namespace uvasim
