#include "tools/uvasim/long_run_advice.hpp"

#include <fmt/format.h>
#include "sim/base/text.hpp"

namespace uvasim::cli {
namespace {

constexpr auto first_measurement = 2s;
constexpr auto measurement = 4s;
// Blocks can be so long that none ends meanwhile.
constexpr auto longest_measurement = 30s;
constexpr auto worth_advice = 1min;

std::string roughly(std::chrono::duration<double> time) {
  if (time < 90min) return count_of(static_cast<std::uint64_t>(time / 1min + 0.5), "minute");
  if (time < 48h) return count_of(static_cast<std::uint64_t>(time / 1h + 0.5), "hour");
  return count_of(static_cast<std::uint64_t>(std::min(time / 24h + 0.5, 1e15)), "day");
}

}  // namespace

std::optional<std::string> LongRunAdvice::consider(const Progress& progress,
                                                   std::chrono::duration<double> elapsed) {
  if (is_given_ || !progress.times_everything) return std::nullopt;
  const double advance = progress.steps_behind - behind_then_;
  const auto span = elapsed - measured_from_;
  if (elapsed >= first_measurement && span < (advance > 0 ? measurement : longest_measurement))
    return std::nullopt;
  measured_from_ = elapsed;
  behind_then_ = progress.steps_behind;
  if (elapsed < first_measurement ||
      (advance > 0 && span / advance * progress.steps_left < worth_advice))
    return std::nullopt;
  is_given_ = true;
  const std::string length =
      advance <= 0
          ? fmt::format("No step or block of this run has ended in {} s",
                        longest_measurement.count())
          : fmt::format("At this pace, {} will take about {} more",
                        progress.step_count > 0 ? "the run" : "what the program has queued",
                        roughly(span / advance * progress.steps_left));
  return length +
         ". To shorten it, add --set sim.fidelity=sampled, or --functional if only its results "
         "matter. "
         "Ctrl-C prints what it has so far.";
}

}  // namespace uvasim::cli
