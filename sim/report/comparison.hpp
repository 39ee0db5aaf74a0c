#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "sim/report/result.hpp"

namespace uvasim::report {

/// Amounts by name. Those that are zero are left out.
template <class Amount>
struct Amounts : std::map<std::string, Amount> {
  Amount of(const std::string& name) const {
    const auto found = this->find(name);
    return found != this->end() ? found->second : Amount{};
  }
};

/// How a workload fared under one design.
struct ComparedDesign {
  std::string name;
  std::string status;   // a result's, or "error" where there is none
  std::string verdict;  // for people, such as "fault: illegal_address on gpu0"
  std::string problem;  // the message behind a status other than "ok"
  std::vector<std::string> assumed;
  std::string inconclusive;  // why the run says nothing about this design, if so

  Time time{};
  Time translating{};  // at the MMU that kept accesses waiting the longest
  Time host_time{};    // of a profile, which no design changes
  std::uint64_t page_faults = 0;
  std::uint64_t pinned_bytes = 0;
  Amounts<Time> breakdown;
  Amounts<std::uint64_t> link_bytes;    // both ways together
  Amounts<std::uint64_t> driver_bytes;  // "staged", "bounced", "migrated" and "evicted"

  std::vector<UnfeltSetting> unfelt;
  std::string json;  // the whole result, if there is one

  /// Whether its figures count.
  bool is_ok() const { return status == name_of(Status::ok) && inconclusive.empty(); }
};

/// One workload on one platform under several designs.
struct Comparison {
  std::string name;
  std::string platform;
  std::string default_design;  // the one that `run` would use
  bool functional = false;
  std::vector<ComparedDesign> designs;
};

/// From what write_json wrote, since a design runs in a process of its own.
ComparedDesign design_with_result(std::string name, std::string json);
/// For a design that could not run, or whose run did not finish.
ComparedDesign design_without_result(std::string name, std::string verdict, std::string problem);

/// The designs whose figures count, fastest first. In a tie, those that assume nothing come first.
std::vector<const ComparedDesign*> ranking(const Comparison& comparison);

/// "1.25x", "12.5x", "125x". Empty if `best` is zero.
std::string format_ratio(Time time, Time best);
/// "assumes ats and pri, which the real hardware lacked".
std::string describe_assumptions(const ComparedDesign& design);

/// Says which design wins, and where its rivals lose their time. One paragraph, not yet wrapped.
std::string explain_winner(const Comparison& comparison);

/// Names the settings that no design feels, of those that ran to their end. May be empty.
std::string unfelt_note(const Comparison& comparison);

/// The comparison for people, in 80 columns.
std::string format_comparison(const Comparison& comparison);

}  // namespace uvasim::report
