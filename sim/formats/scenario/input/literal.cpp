#include "sim/formats/scenario/input/literal.hpp"

#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "sim/base/text.hpp"

namespace uvasim::scenario {
namespace {

// These two may look at the zero that ends `text`.
std::string take_digits(const std::string& text, std::size_t& at, std::string_view alphabet) {
  std::string digits;
  for (; text[at] == '_' || alphabet.find(text[at]) != std::string_view::npos; ++at) {
    if (text[at] != '_') digits += text[at];
  }
  return digits;
}

int take_exponent(const std::string& text, std::size_t& at) {
  if (text[at] != 'e' && text[at] != 'E') return 0;
  const char sign = text[at + 1];
  const std::size_t first = at + (sign == '+' || sign == '-' ? 2 : 1);
  if (!is_digit(text[first])) return 0;
  constexpr int beyond_any_double = 100'000;
  int exponent = 0;
  for (at = first; is_digit(text[at]); ++at) {
    exponent = std::min(10 * exponent + (text[at] - '0'), beyond_any_double);
  }
  return sign == '-' ? -exponent : exponent;
}

/// Nothing if it is out of a double's range.
std::optional<Number> decimal_number(const std::string& digits, int exponent) {
  constexpr std::size_t most_exact_digits = 36;
  const bool exact = digits.size() <= most_exact_digits;
  Integer whole = 0;
  if (exact) {
    for (const char digit : digits) whole = 10 * whole + (digit - '0');
    if (exponent == 0) return Number(whole);
  }
  const std::string spelled = fmt::format("{}e{}", digits, exponent);
  double value = 0;
  if (std::from_chars(spelled.data(), spelled.data() + spelled.size(), value).ec != std::errc{}) {
    return std::nullopt;
  }
  return exact ? Number::decimal(whole, exponent, value) : Number::inexact(value);
}

}  // namespace

Quantity read_literal(const Yaml& scalar, std::size_t& at) {
  const std::string& text = scalar.text();
  const std::size_t start = at;
  if (text[at] == '0' && (text[at + 1] == 'x' || text[at + 1] == 'X')) {
    at += 2;
    const std::string hex = take_digits(text, at, "0123456789abcdefABCDEF");
    std::uint64_t value = 0;
    if (std::from_chars(hex.data(), hex.data() + hex.size(), value, 16).ec != std::errc{}) {
      scalar.fail_at(start, "expected a hexadecimal number of up to 64 bits");
    }
    return {Number(value)};
  }

  constexpr std::string_view decimal_digits = "0123456789";
  std::string digits = take_digits(text, at, decimal_digits);
  const std::size_t whole_digits = digits.size();
  const bool has_point = text[at] == '.';
  if (has_point) digits += take_digits(text, ++at, decimal_digits);
  const int exponent = take_exponent(text, at) - static_cast<int>(digits.size() - whole_digits);
  const std::optional<Number> number = decimal_number(digits, exponent);
  if (!number) scalar.fail_at(start, "this number is out of range");
  return {.amount = *number, .has_point = has_point};
}

}  // namespace uvasim::scenario
