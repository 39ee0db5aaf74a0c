#include "sim/report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/report/json_values.hpp"
#include "sim/report/terminal_text.hpp"

namespace uvasim::report {
namespace {

Time time_in(const nlohmann::json& nanoseconds) {
  return from_nanoseconds(nanoseconds.get<double>());
}

void read_outcome(ComparedDesign& design, const nlohmann::json& result) {
  design.verdict = design.status = result.at("status");
  design.assumed = result.at("assumed").get<std::vector<std::string>>();
  const nlohmann::json& faults = result.at("faults");
  const nlohmann::json& problems = faults.empty() ? result.at("mismatches") : faults;
  if (const int code = result.value("program_status", 0); code != 0 && problems.empty()) {
    design.status = name_of(Status::mismatch);
    design.verdict = fmt::format("the program failed, with status {}", code);
    return;
  }
  if (problems.empty()) {
    design.inconclusive = result.value("inconclusive", "");
    if (!design.inconclusive.empty()) design.verdict = "cannot be judged: " + design.inconclusive;
    return;
  }

  const nlohmann::json& first = problems.front();
  const auto append = [&](const char* key, std::string_view before, std::string_view after = "") {
    const std::string text = first.value(key, "");
    if (!text.empty()) design.verdict.append(before).append(text).append(after);
  };
  append("kind", ": ");
  append("device", " on ");
  append("step", " in step '", "'");
  design.problem = first.at("message");
}

void read_statistics(ComparedDesign& design, const nlohmann::json& stats) {
  for (const auto& [name, value] : stats.items()) {
    if (name.ends_with(".translating_ns")) {
      design.translating = std::max(design.translating, time_in(value));
    }
    if (name.ends_with(".page_faults") || name.ends_with(".page_requests")) {
      design.page_faults += value.get<Counter>();
    }
  }
  if (stats.contains("trace.host_ns")) design.host_time = time_in(stats.at("trace.host_ns"));
  design.pinned_bytes = stats.value("driver.pinned_bytes", Counter{0});
  for (const char* way : {"staged", "bounced", "migrated", "evicted"}) {
    const Counter bytes = stats.value(fmt::format("driver.{}_bytes", way), Counter{0});
    if (bytes > 0) design.driver_bytes[way] = bytes;
  }
}

}  // namespace

ComparedDesign design_with_result(std::string name, std::string json) {
  const nlohmann::json result = parse_without_steps(json);
  ComparedDesign design{
      .name = std::move(name), .time = time_in(result.at("time_ns")), .json = std::move(json)};
  read_outcome(design, result);
  for (const nlohmann::json& setting : result.at("unfelt")) {
    design.unfelt.push_back({setting.at("path"), setting.at("reason")});
  }
  read_statistics(design, result.at("stats"));
  for (const nlohmann::json& share : result.at("breakdown")) {
    design.breakdown[share.at("activity")] = time_in(share.at("time_ns"));
  }
  for (const auto& [link, use] : result.at("links").items()) {
    const auto bytes =
        use.at("upstream_bytes").get<Counter>() + use.at("downstream_bytes").get<Counter>();
    if (bytes > 0) design.link_bytes[link] = bytes;
  }
  return design;
}

ComparedDesign design_without_result(std::string name, std::string verdict, std::string problem) {
  return {std::move(name), "error", std::move(verdict), std::move(problem)};
}

std::vector<const ComparedDesign*> ranking(const Comparison& comparison) {
  std::vector<const ComparedDesign*> ranked;
  for (const ComparedDesign& design : comparison.designs) {
    if (design.is_ok()) ranked.push_back(&design);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto* a, const auto* b) {
    return std::pair(a->time, !a->assumed.empty()) < std::pair(b->time, !b->assumed.empty());
  });
  return ranked;
}

std::string format_ratio(Time time, Time best) {
  if (best == Time{}) return "";
  const double ratio = to_nanoseconds(time) / to_nanoseconds(best);
  return fmt::format("{:.{}f}x", ratio, ratio < 10 ? 2 : ratio < 100 ? 1 : 0);
}

std::string unfelt_note(const Comparison& comparison) {
  UnfeltByAll unfelt;
  for (const ComparedDesign& design : comparison.designs) {
    if (!design.json.empty() && design.status != name_of(Status::fault)) unfelt.add(design.unfelt);
  }
  return describe_unfelt("No design feels", unfelt.settings());
}

std::string describe_assumptions(const ComparedDesign& design) {
  return fmt::format("assumes {}, which the real hardware lacked", list_of(design.assumed));
}

}  // namespace uvasim::report
