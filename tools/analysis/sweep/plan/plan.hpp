#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tools/analysis/sweep/plan/axis.hpp"

namespace uvasim::sweep {

/// Leaves out the points at which each of these paths has one of its values here.
using Exclusion = std::vector<Axis>;

/// From "design=svm,managed,gpu0.link.gen=1..3".
Exclusion read_exclusion(const Text& text);

/// A point, as the place of its value on each axis.
using Choices = std::vector<std::uint32_t>;

/// Which points a sweep has.
struct Plan {
  std::vector<Axis> axes;
  std::vector<std::vector<Text>> pairs;  // the paths of axes that advance together
  std::vector<Exclusion> exclusions;
  std::optional<std::uint64_t> sample;  // so many points, drawn at random
  std::uint64_t seed = 1;

  /// The last axis varies fastest. A larger sample holds every smaller one of the same seed.
  /// Throws an InputError if the plan contradicts itself, or has no points or too many.
  std::vector<Choices> points() const;
};

}  // namespace uvasim::sweep
