#include "tools/analysis/report/digest.hpp"

#include <map>
#include <string_view>
#include <tuple>

#include "sim/base/lookup.hpp"

namespace uvasim::report {
namespace {

std::string_view before_last_dot(std::string_view path) {
  const std::size_t dot = path.rfind('.');
  return path.substr(0, dot == path.npos ? 0 : dot);
}

bool only_orders_or_checks(const StepGroup& group) {
  const std::string& op = group.first->op;
  return op == "expect" || ((op == "record" || op == "wait") && group.time == Time{});
}

}  // namespace

std::vector<StepGroup> group_steps(std::span<const StepResult> steps) {
  using Key = std::tuple<std::string_view, std::string_view, std::string_view, bool>;
  std::map<Key, std::size_t> places;
  std::map<std::uint64_t, std::size_t> by_origin;
  std::vector<StepGroup> groups;
  for (const StepResult& step : steps) {
    const bool known_by_name = !step.name.empty() && !step.implicit;
    const std::string_view detail = known_by_name ? std::string_view() : step.detail;
    const bool has_origin = step.origin != 0 && !step.implicit;
    const std::size_t* repeated =
        has_origin && step.name.empty() ? find_in(by_origin, step.origin) : nullptr;
    const std::size_t place =
        repeated != nullptr
            ? *repeated
            : places.try_emplace({step.name, step.op, detail, step.implicit}, groups.size())
                  .first->second;
    if (has_origin) by_origin[step.origin] = place;
    if (place == groups.size()) groups.push_back({.first = &step});
    StepGroup& group = groups[place];
    group.details_differ |= step.detail != group.first->detail;
    group.count += 1;
    group.time += step.end - step.start;
    group.bytes += step.bytes;
  }
  std::erase_if(groups, only_orders_or_checks);
  return groups;
}

std::vector<HitRate> hit_rates(std::span<const Statistic> stats) {
  std::map<std::string_view, HitRate> by_path;
  for (const Statistic& statistic : stats) {
    const Counter* count = std::get_if<Counter>(&statistic.value);
    const std::string& name = statistic.name;
    const bool is_hit = name.ends_with(".hits");
    if (count == nullptr || !(is_hit || name.ends_with(".misses") || name.ends_with(".merged"))) {
      continue;
    }
    HitRate& rate = by_path[before_last_dot(name)];
    rate.hits += is_hit ? *count : 0;
    rate.lookups += *count;
  }

  std::vector<HitRate> rates;
  for (const auto& [path, rate] : by_path) {
    if (rate.lookups == 0 || by_path.contains(before_last_dot(path))) continue;
    const std::string_view owner = path.substr(0, path.find('.'));
    const std::string_view part = path.substr(std::min(owner.size() + 1, path.size()));
    rates.push_back({std::string(owner), std::string(part), rate.hits, rate.lookups});
  }
  return rates;
}

}  // namespace uvasim::report
