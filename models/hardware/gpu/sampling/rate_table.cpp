#include "models/hardware/gpu/sampling/rate_table.hpp"

#include <algorithm>
#include <cmath>

namespace uvasim::gpu {
namespace {

constexpr std::size_t most_rates_kept = 128;
constexpr double longest_gap = 256;
// What samples cannot show: the caches are warmed roughly, and a spell does not end as the launch
// does.
constexpr double least_rate_error = 0.03;

}  // namespace

void RateTable::add(Sample sample, double tolerance) {
  if (!samples_.empty()) {
    const Estimate expected = estimate(sample.character, sample.grid);
    const bool confirms = std::abs(expected.rate - sample.rate) <= tolerance * sample.rate;
    if (expected.distance <= near)
      gap_ = confirms ? std::min(3 * gap_, longest_gap) : std::max(gap_ / 1.5, least_gap);
  }
  if (samples_.size() == most_rates_kept) samples_.pop_front();
  samples_.push_back(std::move(sample));
}

RateTable::Estimate RateTable::estimate(const Character& character, std::uint64_t grid) const {
  Estimate result{.distance = HUGE_VAL};
  double weights = 0;
  double greatest = 0;
  double squares = 0;
  double errors = 0;
  double age = 1;
  // Another launch may have found the caches quite different.
  const bool has_own = std::ranges::any_of(samples_, [&](const Sample& sample) {
    return sample.grid == grid && sample.character.distance_to(character) <= near;
  });
  const double of_others = has_own ? 0.001 : 0.1;
  for (auto sample = samples_.rbegin(); sample != samples_.rend(); ++sample, age *= 0.7) {
    const double distance = sample->character.distance_to(character);
    const double closeness = 1 / (distance * distance + 0.01);
    const double weight =
        closeness * closeness * (age + 0.05) * (sample->grid == grid ? 1 : of_others);
    weights += weight;
    result.rate += weight * sample->rate;
    squares += weight * sample->rate * sample->rate;
    errors += weight * sample->error;
    result.distance = std::min(result.distance, distance);
    if (weight > greatest) result.readings = &sample->readings;
    greatest = std::max(greatest, weight);
  }
  result.rate /= weights;
  const double spread =
      result.rate > 0
          ? std::sqrt(std::max(squares / weights / (result.rate * result.rate) - 1, 0.0))
          : 0;
  result.error = std::min(
      std::hypot(std::hypot(errors / weights, least_rate_error), 1.5 * spread, result.distance / 2),
      1.0);
  return result;
}

bool RateTable::is_news(const Character& character, const Estimate& estimate) {
  const auto is_like_it = [&](const Character& other) {
    return other.distance_to(character) <= near;
  };
  if (estimate.distance <= near || std::ranges::any_of(met_, is_like_it)) return false;
  if (met_.size() == most_rates_kept) met_.pop_front();
  met_.push_back(character);
  return true;
}

}  // namespace uvasim::gpu
