#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/analysis/report/comparison.hpp"

namespace uvasim::report {

/// A design's run, and its figure by some metric. Less is better.
struct Standing {
  const ComparedDesign* design = nullptr;
  double figure = 0;
};

/// Nothing if the run's figures do not count, or if it has none by that name.
std::optional<double> figure_of(const ComparedDesign& design, const std::string& metric);
/// "1.2 ms" or "4,096", as the metric's name says.
std::string format_figure(double figure, const std::string& metric);
/// "1.25x", "12.5x", "125x". Empty if `best` is zero.
std::string format_ratio(double figure, double best);
/// Whether the difference is less than that ratio shows.
bool is_level(double figure, double best);

/// The runs that have the figure, best first. In a tie, those that assume nothing come first.
std::vector<Standing> rank(std::span<const ComparedDesign> runs, const std::string& metric);
/// By the comparison's own metric. Empty for a time, if the runs were functional.
std::vector<Standing> ranking(const Comparison& comparison);

/// The design that takes the least time for so many rounds, and for more until the next lead.
struct Lead {
  std::uint64_t from_rounds = 1;
  std::string design;
};

/// The first round takes the one-shot time, and each other the steady one. Empty unless both are
/// known.
std::vector<Lead> leads_of(const Comparison& comparison);

/// The families of which designs were compared, but none could be ranked.
std::vector<Family> unjudged_families(const Comparison& comparison);

}  // namespace uvasim::report
