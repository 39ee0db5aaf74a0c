#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "models/hardware/common/meter.hpp"

namespace uvasim {

/// The mean of some samples, and the share of it by which they differ.
struct SampleMean {
  explicit SampleMean(std::span<const double> samples) : count(samples.size()) {
    for (const double each : samples) mean += each / static_cast<double>(count);
    double squares = 0;
    for (const double each : samples) squares += (each - mean) * (each - mean);
    if (count > 1 && mean > 0)
      variation = std::sqrt(squares / static_cast<double>(count - 1)) / mean;
  }

  /// Half of the interval that holds the true mean 19 times in 20, as a share of the mean. The
  /// factor is close to Student's.
  double error() const {
    if (count < 2) return 1;
    const auto freedom = static_cast<double>(count - 1);
    return (1.96 + 2.4 / freedom + 4.6 / (freedom * freedom)) * variation / std::sqrt(freedom + 1);
  }

  std::size_t count;
  double mean = 0;
  double variation = 0;
};

/// When work that is known is timed again, to see whether it still is: ever more seldom.
class Rechecks {
 public:
  bool is_due() const { return skipped_ >= gap_; }
  void note_skipped() { ++skipped_; }
  void note_timed(bool was_as_expected) {
    if (!was_as_expected) {
      gap_ = first_gap;
    } else if (is_due()) {
      gap_ = std::min(4 * gap_, longest_gap);
    }
    skipped_ = 0;
  }

 private:
  static constexpr std::uint64_t first_gap = 16;
  static constexpr std::uint64_t longest_gap = 1024;
  std::uint64_t gap_ = first_gap;
  std::uint64_t skipped_ = 0;
};

/// The time that each byte takes of transfers that are all alike.
class RepeatedTransfer {
 public:
  /// What the samples cannot show, such as what the caches would have held.
  static constexpr double least_error = 0.01;

  bool is_known(double wanted) const {
    return rates_.size() >= 3 && !rechecks_.is_due() &&
           (error_ <= wanted || rates_.size() == most_samples);
  }

  void add(Time time, std::uint64_t bytes, Meter::Readings readings) {
    const double rate = static_cast<double>(time.count()) / static_cast<double>(bytes);
    const SampleMean before(rates_);
    const bool is_usual =
        std::abs(rate - before.mean) <= (0.03 + 3 * before.variation) * before.mean;
    rechecks_.note_timed(is_usual);
    // The first found the TLBs cold, and those from before a change say nothing of now.
    if (!is_usual && (rates_.size() == 1 || rates_.size() >= 3)) rates_.clear();
    if (rates_.size() == most_samples) rates_.erase(rates_.begin());
    rates_.push_back(rate);
    const SampleMean all(rates_);
    rate_ = all.mean;
    error_ = all.error();
    readings_ = std::move(readings);
  }

  Time time_of(std::uint64_t bytes) const {
    return Time{std::llround(rate_ * static_cast<double>(bytes))};
  }
  /// For bytes that have moved untimed since `start` was read. Gives the time that they take.
  Time charge(std::uint64_t bytes, Meter& meter, const Meter::Readings& start, Flow flow,
              Sampling& sampling, double more_error = 0) {
    const Time time = time_of(bytes);
    rechecks_.note_skipped();
    meter.top_up(start, readings_, static_cast<double>(bytes), flow);
    sampling.add_estimate(time, std::hypot(error_, least_error, more_error));
    return time;
  }

 private:
  static constexpr std::size_t most_samples = 32;
  std::vector<double> rates_;
  double rate_ = 0;
  double error_ = 1;
  Meter::Readings readings_;
  Rechecks rechecks_;
};

}  // namespace uvasim
