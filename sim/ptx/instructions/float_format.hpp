#pragma once

#include <cstdint>

#include "sim/ptx/operations/instruction.hpp"

namespace uvasim::ptx {

/// A binary floating-point format no wider than a double, handled in software.
struct FloatFormat {
  int exponent_bits = 8;
  int fraction_bits = 23;

  /// For .e5m2, .f16, .bf16, .f32, .f64, or the upper 19 bits of a .tf32.
  static FloatFormat of(Type type);

  std::uint64_t sign_bit() const { return std::uint64_t{1} << (exponent_bits + fraction_bits); }
  std::uint64_t infinity() const { return sign_bit() - (std::uint64_t{1} << fraction_bits); }
  std::uint64_t nan() const { return sign_bit() - 1; }
  int bias() const { return (1 << (exponent_bits - 1)) - 1; }

  /// Exact.
  double decode(std::uint64_t bits) const;
  std::uint64_t encode(double value, Rounding rounding) const;
  /// The value whose size is `mantissa` times two to the `exponent`.
  std::uint64_t encode(bool negative, std::uint64_t mantissa, int exponent,
                       Rounding rounding) const;
};

}  // namespace uvasim::ptx
