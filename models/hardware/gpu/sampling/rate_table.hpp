#pragma once

#include <cstdint>
#include <deque>

#include "models/hardware/common/meter.hpp"
#include "models/hardware/gpu/sampling/character.hpp"

namespace uvasim::gpu {

/// How fast one kernel's work goes within a launch, by its character.
class RateTable {
 public:
  static constexpr double near = 0.2;

  struct Sample {
    Character character;
    double rate = 0;   // cycles for each unit of weight, without waits for the driver
    double error = 0;  // as a share of that
    std::uint64_t grid = 0;
    Meter::Readings readings;  // for each unit of weight
  };
  struct Estimate {
    double rate = 0;
    double error = 0;
    double distance = 0;  // to the nearest sample
    const Meter::Readings* readings = nullptr;
  };

  /// `tolerance` is by how much it may differ from what was expected, and still confirm that.
  void add(Sample sample, double tolerance);
  bool empty() const { return samples_.empty(); }
  /// There must be a sample. Those of the grid count most, and of them the latest.
  Estimate estimate(const Character& character, std::uint64_t grid) const;
  /// True the first time that work like this is met without a sample. Timing may not find it again.
  bool is_news(const Character& character, const Estimate& estimate);
  /// How many times as much work may be skipped as was last timed.
  double gap() const { return gap_; }

 private:
  static constexpr double least_gap = 4;
  std::deque<Sample> samples_;
  std::deque<Character> met_;
  double gap_ = 2 * least_gap;
};

}  // namespace uvasim::gpu
