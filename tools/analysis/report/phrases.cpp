#include "tools/analysis/report/phrases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/text.hpp"

namespace uvasim::report {

double ratio_of(std::uint64_t part, std::uint64_t whole) {
  return whole > 0 ? static_cast<double>(part) / static_cast<double>(whole) : 0;
}

/// Shows 0% and 100% only where they are exact.
std::string percent(double fraction) {
  if (fraction <= 0 || fraction >= 1) return fraction <= 0 ? "0%" : "100%";
  return fmt::format("{:.1f}%", std::clamp(100 * fraction, 0.1, 99.9));
}

std::string verdict(const Result& result) {
  std::vector<std::string> parts{std::string(name_of(result.status))};
  if (!result.faults.empty()) parts[0] += fmt::format(" ({})", name_of(result.faults[0].kind));
  parts.push_back(result.functional ? "functional run" : format_time(result.time) + " simulated");
  if (result.interval && result.interval->first < result.interval->second) {
    parts.back() += fmt::format(" (sampled: {} to {})", format_time(result.interval->first),
                                format_time(result.interval->second));
  }
  if (result.is_one_shot) parts.back() += " in one shot";
  if (result.expectations_held > 0) {
    parts.push_back(count_of(result.expectations_held, "expectation") + " held");
  }
  if (!result.mismatches.empty())
    parts.push_back(fmt::format("{} failed", result.mismatches.size()));
  if (!result.expected_faults.empty()) {
    parts.push_back(count_of(result.expected_faults.size(), "expected fault"));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string breakdown_title(const Result& result) {
  const Time warm_up = result.time_in(Activity::warm_up);
  return "Where the time went" +
         (warm_up > Time{} ? ", after a warm-up of " + format_time(warm_up) : "");
}

std::string label_of(const StepGroup& group) {
  const StepResult& step = *group.first;
  std::string label = step.name;
  if (!step.detail.empty() && !group.details_differ) {
    label += label.empty() ? step.detail : ": " + step.detail;
  }
  if (group.details_differ && label.empty()) label = step.detail + ", ...";
  if (step.implicit) label += " (implicit)";
  if (group.count > 1) label = fmt::format("{} x {}", group.count, label.empty() ? step.op : label);
  return label;
}

std::string rate_of(const StepGroup& group) {
  if (group.bytes == 0 || group.time <= Time{}) return "";
  return format_bandwidth({static_cast<double>(group.bytes) / to_nanoseconds(group.time) * 1e9});
}

std::string with_commas(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

}  // namespace uvasim::report
