#include "tools/analysis/report/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "sim/base/text.hpp"
#include "tools/analysis/report/json_values.hpp"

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
  design.program_status = result.value("program_status", 0);
  if (problems.empty()) {
    // A program may well fail after a call that only this design refuses.
    design.inconclusive = result.value("inconclusive", "");
    if (!design.inconclusive.empty()) {
      design.verdict = "cannot be judged: " + design.inconclusive;
    } else if (design.program_status != 0) {
      design.status = name_of(Status::mismatch);
      design.verdict = fmt::format("the program failed, with status {}", design.program_status);
    }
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
  if (first.value("kind", "") == name_of(FaultKind::out_of_memory)) {
    const std::string device = first.value("device", "");
    design.inconclusive = "the buffers do not fit" + (device.empty() ? "" : " " + device);
  }
}

TimeShare share_from(const nlohmann::json& json) {
  TimeShare share{activity_with_id(json.at("id").get<std::string>()).value_or(Activity::waiting),
                  time_in(json.at("time_ns")),
                  {},
                  time_in(json.at("work_ns"))};
  for (const nlohmann::json& cause : json.at("causes")) {
    if (const std::optional<Limit> limit = limit_with_id(cause.at("id").get<std::string>())) {
      share.causes.push_back({*limit, cause.at("nodes").get<std::vector<std::string>>(),
                              cause.at("description"), time_in(cause.at("time_ns"))});
    }
  }
  return share;
}

void read_statistics(ComparedDesign& design, const nlohmann::json& stats) {
  for (const auto& [name, value] : stats.items()) {
    design.stats[name] = value.get<double>();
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

Family family_of(std::span<const ResolvedSetting> config) {
  std::string memory;
  bool migrates = false;
  for (const ResolvedSetting& setting : config) {
    if (setting.path == "driver.default_memory") memory = std::get<std::string>(setting.value);
    if (setting.path == "driver.pageable_migration")
      migrates = std::get<std::string>(setting.value) == "faults";
  }
  if (memory.empty()) return Family::unknown;
  if (memory == "mirrored") return Family::copying;
  return memory == "managed" || (memory == "pageable" && migrates) ? Family::migrating
                                                                   : Family::in_place;
}

std::string_view id_of(Family family) {
  constexpr std::array<std::string_view, 4> ids{"unknown", "copying", "in_place", "migrating"};
  return ids.at(static_cast<std::size_t>(family));
}

std::string_view describe(Family family) {
  constexpr std::array<std::string_view, 4> words{"", "copies buffers", "uses buffers in place",
                                                  "migrates pages"};
  return words.at(static_cast<std::size_t>(family));
}

ComparedDesign design_with_result(std::string name, std::string json) {
  const nlohmann::json result = parse_without_steps(json);
  ComparedDesign design{
      .name = std::move(name), .time = time_in(result.at("time_ns")), .json = std::move(json)};
  read_outcome(design, result);
  for (const nlohmann::json& setting : result.at("unfelt")) {
    design.unfelt.push_back({setting.at("path"), setting.at("reason")});
  }
  read_statistics(design, result.at("stats"));
  const nlohmann::json& config = result.at("config");
  design.shares_pageable = config.value("driver.default_memory", "") == "pageable";
  for (const auto& [path, value] : config.items()) {
    if (path.ends_with(".huge_pages"))
      design.other_pages = path + (value == "always" ? "=on_request" : "=always");
  }
  for (const nlohmann::json& share : result.at("breakdown")) {
    const TimeShare& added = design.breakdown.emplace_back(share_from(share));
    if (added.activity == Activity::warm_up)
      design.stats[measured_metric] = to_nanoseconds(design.time - added.time);
  }
  for (const auto& [link, use] : result.at("links").items()) {
    const auto bytes =
        use.at("upstream_bytes").get<Counter>() + use.at("downstream_bytes").get<Counter>();
    if (bytes > 0) design.link_bytes[link] = bytes;
    for (const char* busy : {"upstream_busy_ns", "downstream_busy_ns"})
      design.link_time = std::max(design.link_time, from_nanoseconds(use.at(busy).get<double>()));
  }
  return design;
}

ComparedDesign design_without_result(std::string name, Obstacle obstacle, std::string problem) {
  constexpr std::array<std::pair<const char*, const char*>, 3> words{
      {{"contradicts the settings", "the settings contradict the design"},
       {"this computer ran out of memory", "this computer ran out of memory"},
       {"the simulation did not finish", "the simulation did not finish"}}};
  const auto& [verdict, reason] = words.at(static_cast<std::size_t>(obstacle));
  return {std::move(name), "error", verdict, std::move(problem), {}, reason};
}

std::string unfelt_note(const Comparison& comparison) {
  UnfeltByAll unfelt;
  for (const ComparedDesign& design : comparison.designs) {
    if (!design.json.empty() && design.status != name_of(Status::fault)) unfelt.add(design.unfelt);
  }
  return describe_unfelt("No design feels", unfelt.settings());
}

std::vector<std::string> without_evidence(const Comparison& comparison) {
  std::vector<std::string> names;
  for (const ComparedDesign& design : comparison.designs) {
    if (design.is_ok() && !design.has_evidence && !comparison.functional)
      names.push_back(design.name);
  }
  return names;
}

std::string describe_assumptions(const ComparedDesign& design) {
  return fmt::format("assumes {}, which the real hardware lacked", list_of(design.assumed));
}

}  // namespace uvasim::report
