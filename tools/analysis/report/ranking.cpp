#include "tools/analysis/report/ranking.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "tools/analysis/report/phrases.hpp"

namespace uvasim::report {
namespace {

struct RoundCosts {
  const ComparedDesign* design = nullptr;
  Time first{};
  Time each{};

  double of(std::uint64_t rounds) const {
    return to_nanoseconds(first) + static_cast<double>(rounds - 1) * to_nanoseconds(each);
  }
  auto order_at(std::uint64_t rounds) const {
    return std::tuple(rounds, of(rounds), each, !design->assumed.empty());
  }
};

std::vector<RoundCosts> round_costs(const Comparison& comparison) {
  std::vector<RoundCosts> costs;
  const std::span<const ComparedDesign> one_shots = comparison.one_shot_runs();
  for (std::size_t row = 0; row < one_shots.size(); ++row) {
    const ComparedDesign& steady = comparison.designs[row];
    if (steady.is_ok() && one_shots[row].is_ok())
      costs.push_back({&steady, one_shots[row].time, steady.time});
  }
  return costs;
}

}  // namespace

std::optional<double> figure_of(const ComparedDesign& design, const std::string& metric) {
  if (!design.is_ok()) return std::nullopt;
  if (metric == time_metric || metric == one_shot_metric) return to_nanoseconds(design.time);
  const auto found = design.stats.find(metric);
  if (found == design.stats.end()) return std::nullopt;
  // A latency that was never measured reads as zero.
  const std::string count = metric.substr(0, metric.rfind('.')) + ".count";
  if (is_latency(metric) && design.stats.of(count) == 0) return std::nullopt;
  return found->second;
}

std::string format_figure(double figure, const std::string& metric) {
  return is_time(metric) ? format_time(from_nanoseconds(figure))
                         : with_commas(static_cast<std::uint64_t>(figure));
}

std::string format_ratio(double figure, double best) {
  if (best == 0) return "";
  const double ratio = figure / best;
  return fmt::format("{:.{}f}x", ratio, ratio < 10 ? 2 : ratio < 100 ? 1 : 0);
}

bool is_level(double figure, double best) {
  constexpr double tie_margin = 0.005;
  return figure <= best * (1 + tie_margin);
}

std::vector<Standing> rank(std::span<const ComparedDesign> runs, const std::string& metric) {
  std::vector<Standing> ranked;
  for (const ComparedDesign& design : runs) {
    if (const auto figure = figure_of(design, metric)) ranked.push_back({&design, *figure});
  }
  std::ranges::stable_sort(ranked, {}, [](const Standing& each) {
    return std::pair(each.figure, !each.design->assumed.empty());
  });
  return ranked;
}

std::vector<Standing> ranking(const Comparison& comparison) {
  if (comparison.functional && is_time(comparison.metric)) return {};
  return rank(comparison.ranked_runs(), comparison.metric);
}

std::vector<Lead> leads_of(const Comparison& comparison) {
  if (comparison.functional || comparison.lifetimes == Lifetimes::one_shot) return {};
  const std::vector<RoundCosts> costs = round_costs(comparison);
  std::vector<Lead> leads;
  for (const RoundCosts* leader = nullptr;;) {
    const RoundCosts* next = nullptr;
    std::uint64_t next_from = 0;
    for (const RoundCosts& rival : costs) {
      std::uint64_t from = 1;
      if (leader != nullptr) {
        if (is_level(to_nanoseconds(leader->each), to_nanoseconds(rival.each))) continue;
        const std::int64_t behind = (rival.first - leader->first) / (leader->each - rival.each);
        from = std::max(static_cast<std::uint64_t>(std::max<std::int64_t>(behind, 0)) + 2,
                        leads.back().from_rounds + 1);
      }
      if (next != nullptr && rival.order_at(from) >= next->order_at(next_from)) continue;
      next = &rival;
      next_from = from;
    }
    if (next == nullptr) return leads;
    leads.push_back({next_from, next->design->name});
    leader = next;
  }
}

std::vector<Family> unjudged_families(const Comparison& comparison) {
  const std::span<const ComparedDesign> runs = comparison.ranked_runs();
  std::vector<Family> families;
  for (const Family family : {Family::copying, Family::in_place, Family::migrating}) {
    const auto belongs = [&](const ComparedDesign& design) { return design.family == family; };
    const auto stands_for_it = [&](const ComparedDesign& design) {
      return belongs(design) && figure_of(design, comparison.metric);
    };
    if (std::ranges::any_of(runs, belongs) && std::ranges::none_of(runs, stands_for_it)) {
      families.push_back(family);
    }
  }
  return families;
}

}  // namespace uvasim::report
