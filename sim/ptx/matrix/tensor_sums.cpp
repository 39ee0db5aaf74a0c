#include "sim/ptx/matrix/tensor_sums.hpp"

#include <algorithm>
#include <cmath>

#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/simt/half.hpp"

namespace uvasim::ptx {
namespace tensor_sums {
namespace {

constexpr unsigned rows = 16;
constexpr unsigned most_terms = 64;
template <class T>
using Rows = std::array<T, rows>;

float least_normal_of(Type type) {
  return type == Type::e4m3                        ? 0x1p-6F
         : type == Type::e5m2 || type == Type::f16 ? 0x1p-14F
                                                   : 0x1p-126F;
}

/// The weight of the leading bit, or of the least normal number for a subnormal. Zero has none,
/// nor has what is not finite.
float magnitude_of(float value, float least_normal) {
  const u32 bits = std::bit_cast<u32>(value) & 0x7FFF'FFFF;
  const u32 leading = std::max(bits & 0x7F80'0000, std::bit_cast<u32>(least_normal));
  return std::bit_cast<float>(leading & ones_if<u32>(bits - 1 < 0x7F7F'FFFF));
}

/// Whether none is so large or small that single precision could not hold what becomes of it.
bool are_moderate(const float* values, std::size_t count, float limit) {
  const u32 least = std::bit_cast<u32>(1 / limit);
  const u32 range = std::bit_cast<u32>(limit) - least;
  u32 extremes = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const u32 bits = std::bit_cast<u32>(values[index]) & 0x7FFF'FFFF;
    extremes |= bits & ones_if<u32>(bits - least > range);
  }
  return extremes == 0;
}

struct Terms {
  std::span<const Column> left;
  const Column* left_magnitudes;
  const float* right;
  const float* right_magnitudes;
  unsigned stride;
};

/// `Real` is float where all values are moderate. Each half of the cut terms then fits 32 bits.
template <class Real>
void add_terms(const Terms& terms, Column& sum, const SumRules& rules) {
  constexpr bool is_quick = std::is_same_v<Real, float>;
  using Whole = std::conditional_t<is_quick, s32, double>;
  const auto cut = [](Real value) {
    return is_quick ? static_cast<Whole>(value) : static_cast<Whole>(std::trunc(value));
  };
  const float least = least_normal_of(rules.addend);
  const std::size_t count = terms.left.size();

  alignas(64) Rows<Real> scale;
  for (unsigned row = 0; row < rows; ++row)
    scale[row] = std::max<Real>(magnitude_of(sum[row], least), is_quick ? 0x1p-100F : 0x1p-133F);
  for (std::size_t term = 0; term < count; ++term) {
    const Real factor = terms.right_magnitudes[term * terms.stride];
#pragma GCC unroll 1  // or it is unrolled before the vectoriser sees it
    for (unsigned row = 0; row < rows; ++row)
      scale[row] = std::max(scale[row], terms.left_magnitudes[term][row] * factor);
  }
  alignas(64) Rows<Real> unit;
  alignas(64) Rows<Whole> first;
  alignas(64) Rows<Whole> second{};
  const auto steps = static_cast<Real>(1 << rules.aligned_bits);
  for (unsigned row = 0; row < rows; ++row) {
    unit[row] = scale[row] / steps;
    scale[row] = steps / scale[row];
    first[row] = cut(sum[row] * scale[row]);
  }
  for (std::size_t term = 0; term < count / 2; ++term) {
    const std::size_t other = term + count / 2;
    const Real one_factor = terms.right[term * terms.stride];
    const Real other_factor = terms.right[other * terms.stride];
#pragma GCC unroll 1
    for (unsigned row = 0; row < rows; ++row) {
      first[row] += cut(terms.left[term][row] * one_factor * scale[row]);
      second[row] += cut(terms.left[other][row] * other_factor * scale[row]);
    }
  }

  alignas(64) Rows<double> exact;
  for (unsigned row = 0; row < rows; ++row)
    exact[row] =
        (static_cast<double>(first[row]) + static_cast<double>(second[row])) * unit[row] + 0.0;
  if (rules.rounds_to_half) {
    for (unsigned row = 0; row < rows; ++row)
      sum[row] = simt::Half::decode(simt::Half::encode(exact[row])) + 0.0F;
    return;
  }
  const u64 kept = ~u64{0} << (52 - rules.kept_bits);
  for (unsigned row = 0; row < rows; ++row) {
    double value = std::bit_cast<double>(std::bit_cast<u64>(exact[row]) & kept);
    if (!is_quick && std::abs(value) < 0x1p-126)
      value = std::trunc(value * 0x1p149) * 0x1p-149 + 0.0;
    sum[row] = static_cast<float>(value);
  }
}

void add_all(std::span<const Column> left, const Factors& right, std::span<Column> sums,
             const SumRules& rules) {
  std::array<Column, most_terms> left_magnitudes;
  alignas(64) std::array<float, std::size_t{most_terms} * 256> right_magnitudes;
  const float least_left = least_normal_of(rules.left);
  const float least_right = least_normal_of(rules.right);
  bool is_moderate = are_moderate(right.values.data(), right.values.size(), 0x1p45F);
  for (std::size_t term = 0; term < left.size(); ++term) {
    is_moderate = is_moderate && are_moderate(left[term].data(), rows, 0x1p45F);
    for (unsigned row = 0; row < rows; ++row)
      left_magnitudes[term][row] = magnitude_of(left[term][row], least_left);
  }
  for (std::size_t index = 0; index < right.values.size(); ++index)
    right_magnitudes[index] = magnitude_of(right.values[index], least_right);

  const std::size_t at_once = std::min<std::size_t>(rules.terms, left.size());
  for (std::size_t first = 0; first < left.size(); first += at_once) {
    for (std::size_t column = 0; column < sums.size(); ++column) {
      const std::size_t start = first * right.term_stride + column * right.column_stride;
      const Terms terms{left.subspan(first, at_once), &left_magnitudes[first], &right.values[start],
                        &right_magnitudes[start], right.term_stride};
      if (is_moderate && are_moderate(sums[column].data(), rows, 0x1p100F)) {
        add_terms<float>(terms, sums[column], rules);
      } else {
        add_terms<double>(terms, sums[column], rules);
      }
    }
  }
}

}  // namespace
}  // namespace tensor_sums

void add_products(std::span<const Column> left, const Factors& right, std::span<Column> sums,
                  const SumRules& rules) {
  vectorised<tensor_sums::add_all>()(left, right, sums, rules);
}

}  // namespace uvasim::ptx
