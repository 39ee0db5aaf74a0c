#include <algorithm>
#include <limits>
#include <map>
#include <queue>
#include <set>
#include <utility>

#include "sim/ptx/analysis/liveness.hpp"

namespace uvasim::ptx {
namespace {

constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();

/// Times count the references down from the last block's end to the first block's start.
struct Interval {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

/// By value, when it is live.
std::vector<std::vector<Interval>> intervals_of(const References& references,
                                                const Liveness& liveness, std::size_t value_count) {
  std::vector<std::vector<Interval>> intervals(value_count);
  std::vector<bool> live(value_count);
  std::uint32_t time = 0;
  const auto open = [&](std::uint32_t value) {
    std::vector<Interval>& own = intervals[value];
    const bool goes_on = live[value] || (!own.empty() && own.back().last + 1 == time);
    if (!goes_on) own.push_back({time, time});
    live[value] = true;
  };
  const auto close = [&](std::uint32_t value) {
    intervals[value].back().last = time;
    live[value] = false;
  };
  for (std::size_t block = references.size(); block-- > 0; ++time) {
    std::ranges::for_each(liveness.on_exit[block], open);
    for (auto use = references[block].rbegin(); use != references[block].rend(); ++use) {
      ++time;
      const bool overwritten = use->kind == Reference::Kind::write ||
                               (use->kind == Reference::Kind::guarded_write && !live[use->value]);
      open(use->value);
      if (overwritten) close(use->value);
    }
    std::ranges::for_each(liveness.on_entry[block], close);
  }
  return intervals;
}

/// The places of one width. Values must come in the order in which they begin.
class Places {
 public:
  std::uint32_t count() const { return static_cast<std::uint32_t>(taken_.size()); }

  /// Takes the lowest that is free in all of `intervals`.
  std::uint32_t take(const std::vector<Interval>& intervals) {
    const std::uint32_t place = lowest_free(intervals);
    if (place == count()) {
      taken_.emplace_back();
      candidates_.insert(place);
    }
    for (const Interval interval : intervals) taken_[place][interval.last] = interval.first;
    return place;
  }

 private:
  /// A place that is in use as this value begins is set aside for as long as that lasts.
  std::uint32_t lowest_free(const std::vector<Interval>& intervals) {
    const std::uint32_t now = intervals.back().last;
    for (; !aside_.empty() && aside_.top().first > now; aside_.pop()) {
      candidates_.insert(aside_.top().second);
    }
    for (auto place = candidates_.begin(); place != candidates_.end();) {
      const auto is_free = [&](Interval interval) { return !first_of_use(*place, interval); };
      if (const auto first = first_of_use(*place, {now, now})) {
        aside_.emplace(*first, *place);
        place = candidates_.erase(place);
      } else if (std::ranges::all_of(intervals, is_free)) {
        return *place;
      } else {
        ++place;
      }
    }
    return count();
  }

  /// Of a use of the place that meets `interval`, if there is one.
  std::optional<std::uint32_t> first_of_use(std::uint32_t place, Interval interval) const {
    const auto next = taken_[place].lower_bound(interval.first);
    if (next == taken_[place].end() || next->second > interval.last) return std::nullopt;
    return next->second;
  }

  std::vector<std::map<std::uint32_t, std::uint32_t>> taken_;  // by place: each first by its last
  std::set<std::uint32_t> candidates_;
  std::priority_queue<std::pair<std::uint32_t, std::uint32_t>> aside_;  // a use's first, its place
};

}  // namespace

Allocation::Allocation(const FlowGraph& graph, const References& references,
                       std::span<const Width> widths, std::span<const Operand> pinned)
    : places(widths.size()) {
  auto intervals =
      intervals_of(references, Liveness(graph, references, widths.size()), widths.size());
  for (const Operand& operand : pinned) intervals[operand.index] = {{0, never}};

  std::vector<std::pair<std::uint32_t, std::uint32_t>> in_order;
  for (std::uint32_t value = 0; value < widths.size(); ++value) {
    if (!intervals[value].empty())
      in_order.emplace_back(never - intervals[value].back().last, value);
  }
  std::ranges::sort(in_order);

  std::array<Places, 3> by_width;
  for (const auto& [start, value] : in_order) {
    const auto width = static_cast<std::size_t>(widths[value]);
    places[value] = by_width[width].take(intervals[value]);
    counts[width] = by_width[width].count();
  }
}

}  // namespace uvasim::ptx
