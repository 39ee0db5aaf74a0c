#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "sim/base/result/result.hpp"

namespace uvasim::report {

/// Amounts by name. One that is not there is zero.
template <class Amount>
struct Amounts : std::map<std::string, Amount> {
  Amount of(const std::string& name) const {
    const auto found = this->find(name);
    return found != this->end() ? found->second : Amount{};
  }
};

/// What a design does with the buffers that are left to it.
enum class Family : std::uint8_t { unknown, copying, in_place, migrating };

/// From the settings that make the design.
Family family_of(std::span<const ResolvedSetting> config);
/// As the JSON has it: "in_place".
std::string_view id_of(Family family);
/// "uses buffers in place".
std::string_view describe(Family family);

// What can rank designs is one of these, or a statistic.
inline const std::string time_metric = "time_ns";
inline const std::string one_shot_metric = "one_shot_ns";
inline const std::string measured_metric = "measured_ns";  // the time after `reset_stats`

inline bool is_time(const std::string& metric) { return metric.ends_with("_ns"); }
inline bool is_latency(const std::string& metric) {
  return metric.starts_with("latency.") && is_time(metric);
}

/// How a workload fared under one design.
struct ComparedDesign {
  std::string name;
  std::string status;   // a result's, or "error" where there is none
  std::string verdict;  // for people, such as "fault: illegal_address on gpu0"
  std::string problem;  // the message behind a status other than "ok"
  std::vector<std::string> assumed;
  std::string inconclusive;  // why the run says nothing about this design, if so
  Family family = Family::unknown;
  bool has_evidence = true;  // on this platform, from a real machine

  Time time{};
  Time translating{};  // at the MMU that kept accesses waiting the longest
  Time host_time{};    // of a profile, which no design changes
  Time link_time{};    // for which the busiest direction of any link was busy
  int program_status = 0;
  std::uint64_t page_faults = 0;
  std::uint64_t pinned_bytes = 0;
  std::vector<TimeShare> breakdown;
  Amounts<double> stats;
  Amounts<std::uint64_t> link_bytes;    // both ways together
  Amounts<std::uint64_t> driver_bytes;  // "staged", "bounced", "migrated" and "evicted"

  bool shares_pageable = false;  // devices use malloc's own pages
  std::string other_pages;  // the setting that gives malloc the other size: "cpu.huge_pages=always"

  std::vector<UnfeltSetting> unfelt;
  std::string json;  // the whole result, if there is one

  /// Whether its figures count.
  bool is_ok() const { return status == name_of(Status::ok) && inconclusive.empty(); }
};

/// Those that a comparison knows.
enum class Lifetimes : std::uint8_t {
  steady,
  one_shot,
  alike,  // one run stands for both
  both,
};

/// One workload on one platform under several designs.
struct Comparison {
  std::string name;
  std::string platform;
  std::string default_design;  // the one that `run` would use
  bool functional = false;
  Lifetimes lifetimes = Lifetimes::steady;
  std::string metric = time_metric;
  std::vector<ComparedDesign> designs;
  std::vector<ComparedDesign> one_shots;  // in the same order, if both lifetimes were simulated

  /// Those of `designs`, and of `one_shots`, that feel the size of malloc's pages, run again with
  /// their `other_pages`.
  std::vector<ComparedDesign> designs_with_other_pages;
  std::vector<ComparedDesign> one_shots_with_other_pages;

  /// Empty if that lifetime is not known.
  std::span<const ComparedDesign> one_shot_runs() const {
    return lifetimes == Lifetimes::steady || lifetimes == Lifetimes::both ? one_shots : designs;
  }
  /// Those that the metric is of.
  std::span<const ComparedDesign> ranked_runs() const {
    return metric == one_shot_metric ? one_shot_runs() : designs;
  }
};

/// From what write_json wrote, since a design runs in a process of its own.
ComparedDesign design_with_result(std::string name, std::string json);
/// Why a design could not run, or its run did not finish. None is the workload's fault.
enum class Obstacle : std::uint8_t { contradiction, host_memory, crash };
ComparedDesign design_without_result(std::string name, Obstacle obstacle, std::string problem);

/// "assumes ats and pri, which the real hardware lacked".
std::string describe_assumptions(const ComparedDesign& design);

/// Says which designs could not be judged, which wins, where its rivals lose their time, and how
/// the lifetime changes that. Paragraphs, not yet wrapped.
std::vector<std::string> explain_verdict(const Comparison& comparison);

/// Names the settings that no design feels, of those that ran to their end. May be empty.
std::string unfelt_note(const Comparison& comparison);

/// The designs with times that no real machine has confirmed on this platform.
std::vector<std::string> without_evidence(const Comparison& comparison);

/// The comparison for people, in 80 columns.
std::string format_comparison(const Comparison& comparison);

}  // namespace uvasim::report
