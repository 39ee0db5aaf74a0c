#include "sim/formats/scenario/input/number.hpp"

#include <fmt/format.h>

#include <boost/multiprecision/cpp_int.hpp>
#include <boost/rational.hpp>
#include <cmath>

namespace uvasim::scenario {

Number::Number(Integer numerator, Integer denominator)
    : numerator_(numerator),
      denominator_(denominator),
      value_(static_cast<double>(numerator) / static_cast<double>(denominator)) {}

template <class Operation>
Number Number::combine(const Number& other, Operation operation) const {
  using Fraction = boost::rational<boost::multiprecision::int256_t>;
  constexpr Integer largest_term = Integer{1} << 125;
  if (is_exact() && other.is_exact()) {
    const Fraction result = operation(Fraction(numerator_, denominator_),
                                      Fraction(other.numerator_, other.denominator_));
    if (abs(result.numerator()) <= largest_term && result.denominator() <= largest_term)
      return Number(static_cast<Integer>(result.numerator()),
                    static_cast<Integer>(result.denominator()));
  }
  return inexact(operation(value_, other.value_));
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
  Number number = exponent < 0 ? Number(digits) / Number(scale) : Number(digits) * Number(scale);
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

Number Number::operator+(const Number& other) const { return combine(other, std::plus()); }
Number Number::operator*(const Number& other) const { return combine(other, std::multiplies()); }
Number Number::operator/(const Number& other) const { return combine(other, std::divides()); }

}  // namespace uvasim::scenario
