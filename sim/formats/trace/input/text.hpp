#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "sim/base/text.hpp"

namespace uvasim::trace {

/// Empty if only blanks are left.
constexpr std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

/// CR only where there is no LF.
constexpr char line_end_of(std::string_view text) {
  return !contains(text, "\n") && contains(text, "\r") ? '\r' : '\n';
}

/// Whether `test` holds for one of the lines, which it gets trimmed.
template <class Test>
bool any_line(std::string_view text, Test test) {
  const char end = line_end_of(text);
  while (!text.empty()) {
    if (test(trimmed(take_until(text, {&end, 1})))) return true;
  }
  return false;
}

/// With or without "0x".
inline std::optional<std::uint64_t> to_hex(std::string_view text) {
  return to_number(text.substr(has_hex_prefix(text) ? 2 : 0), 16);
}

/// Has the 19 digits of a time in nanoseconds since 1970, which a double has not.
using Real = long double;
/// Nothing unless it is finite.
inline std::optional<Real> to_real(std::string_view text) {
  if (const auto whole = to_number(text)) return *whole;
  const auto value = to_number<Real>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

/// For a message.
inline std::string shortened(std::string_view text, std::size_t most = 40) {
  std::string start(text.substr(0, 4 * most + 4));
  std::ranges::replace(start, '\t', ' ');
  return elide(start, most + 3);
}

}  // namespace uvasim::trace
