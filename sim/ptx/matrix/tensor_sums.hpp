#pragma once

#include <array>
#include <span>

#include "sim/ptx/types.hpp"

namespace uvasim::ptx {

/// Sixteen rows of a column. Every element that a tensor core multiplies is a float exactly.
struct alignas(64) Column : std::array<float, 16> {};

/// How a tensor core adds. It takes so many exact products and the accumulator at once. It cuts
/// each off some bits below the greatest of their exponents, and does not normalise a product to
/// find that.
struct SumRules {
  unsigned terms = 16;
  int aligned_bits = 25;
  int kept_bits = 23;  // of a single-precision sum, which is truncated
  Type left = Type::f16;
  Type right = Type::f16;
  Type addend = Type::f32;
  bool rounds_to_half = false;
};

/// The right-hand matrix, in any layout.
struct Factors {
  std::span<const float> values;
  unsigned term_stride = 1;
  unsigned column_stride = 1;
};

/// Adds `left` times `right` to `sums`, with an H100's bits.
void add_products(std::span<const Column> left, const Factors& right, std::span<Column> sums,
                  const SumRules& rules);

}  // namespace uvasim::ptx
