#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "sim/base/text.hpp"
#include "tools/analysis/report/summary.hpp"

namespace uvasim::report {
namespace {

constexpr std::size_t max_mismatches_shown = 20;

std::string in_step(const std::string& step) {
  return step.empty() ? "" : fmt::format(" in step '{}'", printable(step));
}

}  // namespace

std::string format_problems(const Result& result) {
  std::string text;
  const std::size_t shown = std::min(result.mismatches.size(), max_mismatches_shown);
  for (const Mismatch& mismatch : std::span(result.mismatches).first(shown)) {
    if (const SourceLocation& where = mismatch.where; where.file) {
      text += fmt::format("{}:{}:{}: ", printable(where.file->name), where.line, where.column);
    }
    text += fmt::format("mismatch{}: {}\n", in_step(mismatch.step),
                        printable(mismatch.message, "\n\t"));
  }
  if (shown < result.mismatches.size()) {
    text += fmt::format("... and {} more\n", result.mismatches.size() - shown);
  }
  for (const Fault& fault : result.faults) {
    text += fmt::format("fault: {}{}{}: {}\n", name_of(fault.kind),
                        fault.device.empty() ? "" : " on " + printable(fault.device),
                        in_step(fault.step), printable(fault.message, "\n\t"));
  }
  for (const Finding& finding : result.findings) {
    text += fmt::format("finding: {}: {}{}\n", finding.kind, printable(finding.message, "\n\t"),
                        finding.count > 1 ? fmt::format(" ({} times)", finding.count) : "");
  }
  return text;
}

}  // namespace uvasim::report
