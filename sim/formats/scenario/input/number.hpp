#pragma once

#include <optional>
#include <string>

namespace uvasim::scenario {

/// Holds every signed and unsigned 64-bit integer.
using Integer = __int128;

/// An exact fraction for as long as its terms fit in 128 bits, and a double after that. So
/// `n / 3 * 3` and `0.1 * 30` are whole, and a 64-bit constant keeps its last bit.
class Number {
 public:
  Number() = default;
  /// In lowest terms, with a positive denominator.
  explicit Number(Integer numerator, Integer denominator = 1);
  static Number inexact(double value);
  /// `digits` times ten to the `exponent`, whose nearest double is `value`.
  static Number decimal(Integer digits, int exponent, double value);

  double to_double() const { return value_; }
  /// Nothing for a fraction, or for a number that is too large to be exact.
  std::optional<Integer> to_integer() const;
  bool is_zero() const { return value_ == 0; }
  std::string to_string() const;

  Number floor() const;
  Number ceil() const;

  Number operator-() const;
  Number operator+(const Number& other) const;
  Number operator-(const Number& other) const { return *this + -other; }
  Number operator*(const Number& other) const;
  /// The divisor is not zero.
  Number operator/(const Number& other) const;
  /// Has the sign of the divisor.
  Number operator%(const Number& other) const { return *this - other * (*this / other).floor(); }
  bool operator<(const Number& other) const { return (*this - other).value_ < 0; }

 private:
  bool is_exact() const { return denominator_ != 0; }
  template <class Operation>
  Number combine(const Number& other, Operation operation) const;

  Integer numerator_ = 0;
  Integer denominator_ = 1;  // zero once the number is inexact
  double value_ = 0;
};

}  // namespace uvasim::scenario
