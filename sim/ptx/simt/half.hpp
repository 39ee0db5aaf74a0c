#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace uvasim::simt {

/// A floating-point format of 16 bits. Nothing here branches, so loops over lanes vectorise.
template <int FractionBits>
struct Float16 {
  static constexpr int bias = (1 << (14 - FractionBits)) - 1;
  static constexpr std::uint32_t sign = 0x8000;
  static constexpr std::uint32_t nan = 0x7FFF;
  static constexpr std::uint32_t least_normal = 1U << FractionBits;
  static constexpr std::uint32_t one = bias * least_normal;
  static constexpr std::uint32_t infinity = sign - least_normal;

  /// Exact. The upper half of `bits` is ignored.
  static float decode(std::uint32_t bits) {
    if constexpr (bias == 127) return std::bit_cast<float>(bits << 16);
    const std::uint32_t size = bits & nan;
    const std::uint32_t rebias =
        size >= infinity ? 0x7F80'0000 - (infinity << (23 - FractionBits)) : (127 - bias) << 23;
    const float subnormal = static_cast<float>(static_cast<std::int32_t>(size)) * 0x1p-24F;
    const std::uint32_t wide = size < least_normal ? std::bit_cast<std::uint32_t>(subnormal)
                                                   : (size << (23 - FractionBits)) + rebias;
    return std::bit_cast<float>(wide | (bits & sign) << 16);
  }

  /// To the nearest, and to even in a tie.
  static std::uint32_t encode(double value) {
    constexpr std::int64_t least = 1023 + 1 - bias;
    const double size = std::abs(value) < 0x1p200 ? std::abs(value) : 0x1p200;
    const std::int64_t exponent = std::max(std::bit_cast<std::int64_t>(size) >> 52, least);
    // Adding this leaves the rounded significand in the low bits.
    const std::int64_t rounder = (exponent + 52 - FractionBits) << 52;
    const std::int64_t kept =
        std::bit_cast<std::int64_t>(size + std::bit_cast<double>(rounder)) - rounder;
    const std::int64_t bits =
        std::min<std::int64_t>(((exponent - least) << FractionBits) + kept, infinity) |
        (std::bit_cast<std::int64_t>(value) >> 48 & sign);
    return static_cast<std::uint32_t>(std::isnan(value) ? nan : bits);
  }

  /// a * b + c, rounded once.
  static std::uint32_t multiply_add(double a, double b, double c) {
    const double product = a * b;
    const double sum = product + c;
    if constexpr (bias != 127) return encode(sum);  // exact wherever it could matter
    // What the sum lost may break a tie.
    const double from_c = sum - product;
    const double lost = (product - (sum - from_c)) + (c - from_c);
    return encode(lost > 0   ? sum + std::abs(sum) * 0x1p-52
                  : lost < 0 ? sum - std::abs(sum) * 0x1p-52
                             : sum);
  }

  /// A number beats a NaN, and -0 is less than +0.
  static std::uint32_t extreme(std::uint32_t a, std::uint32_t b, bool greater) {
    const auto rank = [](std::uint32_t bits) {
      return bits ^ ((bits & sign) != 0 ? 0xFFFF : sign);
    };
    if (is_nan(a)) return is_nan(b) ? nan : b;
    return is_nan(b) || (rank(a) > rank(b)) == greater ? a : b;
  }

  static bool is_nan(std::uint32_t bits) { return (bits & nan) > infinity; }
};

using Half = Float16<10>;
using BrainFloat = Float16<7>;

}  // namespace uvasim::simt
