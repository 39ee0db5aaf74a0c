#include "tools/analysis/report/timeline/timeline.hpp"

#include <algorithm>

namespace uvasim::report {

std::string_view unit_of(const Series& series) {
  constexpr std::array<std::string_view, 3> units{"GB/s", "misses/µs", "% busy"};
  return units.at(static_cast<std::size_t>(series.kind));
}

std::vector<double> rates_of(const Series& series, Time interval) {
  constexpr std::array<double, 3> scales{1, 1000, 100};
  const double length = to_nanoseconds(interval);
  const std::vector<double>& durations =
      series.kind == Series::Kind::busy_nanoseconds ? series.amounts : series.wire_nanoseconds;

  // A part counts work as it accepts it. What it cannot do in that interval, it does in the next.
  std::vector<double> rates;
  double amount = 0;
  double duration = 0;
  for (std::size_t index = 0; index < series.amounts.size(); ++index) {
    amount += series.amounts[index];
    duration += durations.empty() ? 0 : durations[index];
    const double done = duration > length ? length / duration : 1;
    rates.push_back(std::max(0.0, amount * done / length) *
                    scales.at(static_cast<std::size_t>(series.kind)));
    amount *= 1 - done;
    duration *= 1 - done;
  }
  return rates;
}

}  // namespace uvasim::report
