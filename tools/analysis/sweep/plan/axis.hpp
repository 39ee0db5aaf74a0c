#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "tools/analysis/sweep/plan/text.hpp"

namespace uvasim::sweep {

inline constexpr std::size_t most_points = 1'000'000;

/// Begins the path of an axis whose values replace "{NAME}" in a program's arguments.
inline constexpr std::string_view argument_prefix = "args.";

/// A path and the values that it takes.
struct Axis {
  Text path;
  std::vector<Text> values;

  /// Appends a value, or those of a range: "1..8", "0..1000:250" or "4K..1M:x2".
  void add(const Text& item);
  /// Appends each item of "1,2,4..64:x2".
  void add_list(const Text& list);
};

/// From "PATH=a,b,c".
Axis read_axis(const Text& text);

}  // namespace uvasim::sweep
