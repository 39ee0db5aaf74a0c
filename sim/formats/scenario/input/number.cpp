#include "sim/formats/scenario/input/number.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <utility>

namespace uvasim::scenario {
namespace {

// Leaves room to add two products, and to negate the sum.
constexpr Integer largest_term = Integer{1} << 125;

Integer greatest_common_divisor(Integer a, Integer b) {
  while (b != 0) a = std::exchange(b, a % b);
  return a < 0 ? -a : a;
}

std::optional<Integer> checked_product(Integer a, Integer b) {
  Integer product = 0;
  if (__builtin_mul_overflow(a, b, &product) || product > largest_term || product < -largest_term) {
    return std::nullopt;
  }
  return product;
}

}  // namespace

Number::Number(Integer numerator, Integer denominator) {
  const Integer common = denominator == 1 ? 1 : greatest_common_divisor(numerator, denominator);
  numerator_ = common == 1 ? numerator : numerator / common;
  denominator_ = common == 1 ? denominator : denominator / common;
  value_ = static_cast<double>(numerator_) / static_cast<double>(denominator_);
}

Number Number::inexact(double value) {
  Number number;
  number.denominator_ = 0;
  number.value_ = value;
  return number;
}

Number Number::decimal(Integer digits, int exponent, double value) {
  constexpr int largest_exponent = 37;
  if (std::abs(exponent) > largest_exponent) return inexact(value);
  Integer scale = 1;
  for (int i = 0; i < std::abs(exponent); ++i) scale *= 10;
  Number number = exponent < 0 ? Number(digits, scale) : Number(digits) * Number(scale);
  number.value_ = value;
  return number;
}

std::optional<Integer> Number::to_integer() const {
  return denominator_ == 1 ? std::optional(numerator_) : std::nullopt;
}

std::string Number::to_string() const {
  return denominator_ == 1 ? fmt::format("{}", numerator_) : fmt::format("{}", value_);
}

Number Number::floor() const {
  if (is_exact())
    return Number(numerator_ / denominator_ - (numerator_ % denominator_ < 0 ? 1 : 0));
  constexpr double every_integer_below = 0x1p53;
  const double whole = std::floor(value_);
  return std::abs(whole) < every_integer_below ? Number(static_cast<Integer>(whole)) : *this;
}

Number Number::ceil() const { return Number() - (-*this).floor(); }

Number Number::operator-() const {
  Number negated = *this;
  negated.numerator_ = -numerator_;
  negated.value_ = -value_;
  return negated;
}

Number Number::operator+(const Number& other) const {
  if (is_exact() && other.is_exact()) {
    const auto left = checked_product(numerator_, other.denominator_);
    const auto right = checked_product(other.numerator_, denominator_);
    const auto denominator = checked_product(denominator_, other.denominator_);
    if (left && right && denominator) return Number(*left + *right, *denominator);
  }
  return inexact(value_ + other.value_);
}

Number Number::operator*(const Number& other) const {
  if (is_exact() && other.is_exact()) {
    const auto numerator = checked_product(numerator_, other.numerator_);
    const auto denominator = checked_product(denominator_, other.denominator_);
    if (numerator && denominator) return Number(*numerator, *denominator);
  }
  return inexact(value_ * other.value_);
}

Number Number::operator/(const Number& other) const {
  if (!is_exact() || !other.is_exact()) return inexact(value_ / other.value_);
  const int sign = other.numerator_ < 0 ? -1 : 1;
  return *this * Number(sign * other.denominator_, sign * other.numerator_);
}

}  // namespace uvasim::scenario
