#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace uvasim::scenario {

struct DoubtfulComma {
  std::size_t item = 0;  // the one before it, from 0
  std::string message;
};

/// In a list of values that commas part, finds one that may rather be a decimal comma or a
/// thousands separator: in "1,000", or in "1,5, 2,5", where other commas have a space after them.
/// "16,16" is two values.
std::optional<DoubtfulComma> find_doubtful_comma(std::string_view list);

}  // namespace uvasim::scenario
