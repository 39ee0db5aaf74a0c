#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "sim/ptx/instructions/float_rules.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/matrix/fragment.hpp"
#include "sim/ptx/packed/narrow_floats.hpp"
#include "sim/ptx/simt/new_nan.hpp"

namespace uvasim::ptx {
namespace tensor {
namespace {

using Role = Fragment::Role;

/// By rows. Every element of every type is a double exactly.
using Matrix = std::array<double, std::size_t{16} * 256>;

/// Calls `visit(lane, index)` with the place in a Matrix of each lane's `element`.
template <class Visit>
void for_each_place(const Fragment& fragment, unsigned element, Visit visit) {
  const unsigned across = fragment.lines_are_columns ? 1 : fragment.length;
  const unsigned along = fragment.lines_are_columns ? fragment.lines : 1;
  const Fragment::Place step = fragment.step_to(element);
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Fragment::Place start = fragment.start_of(lane);
    visit(lane, (start.line + step.line) * across + (start.position + step.position) * along);
  }
}

PerLane<double> values_of(const Context& context, Location reg, Type type, unsigned part) {
  PerLane<double> values;
  const Lanes<u32> words(context, reg);
  const auto fill = [&](auto decode) {
    for (unsigned lane = 0; lane < warp_size; ++lane)
      values[lane] = decode(words[lane] >> part * bits_of(type));
  };
  if (type == Type::f64) {
    std::memcpy(values.data(), context.address_of(reg), sizeof values);
  } else if (type == Type::f16) {
    fill([](u32 bits) { return simt::Half::decode(bits); });
  } else if (is_float(type)) {
    fill([type](u32 bits) { return decode_float(type, bits); });
  } else {
    fill([type](u32 bits) { return static_cast<s32>(extend(bits, type)); });
  }
  return values;
}

/// D = A * B + C, with D in the place of C.
struct Product {
  Product(const Instruction& instruction, const Context& context)
      : mode(instruction.mode), m(mode.shape.m), n(mode.shape.n), k(mode.shape.k) {
    const Location* next = instruction.lists->sources.data();
    const auto read = [&](const Fragment& fragment, Matrix& matrix) {
      for (unsigned element = 0; element < fragment.elements(); ++element) {
        const PerLane<double> values = values_of(context, next[element / fragment.per_register],
                                                 fragment.type, element % fragment.per_register);
        for_each_place(fragment, element,
                       [&](unsigned lane, unsigned at) { matrix[at] = values[lane]; });
      }
      next += fragment.registers();
    };
    read({Role::a, mode.shape, mode.source_type}, a);
    read({Role::b, mode.shape, mode.third_type}, b);
    read({Role::accumulator, mode.shape, mode.fourth_type}, c);
  }

  void write(const Instruction& instruction, const Context& context, LaneMask lanes) const {
    const Fragment fragment(Role::accumulator, mode.shape, mode.type);
    const auto gather = [&](unsigned element) {
      PerLane<double> values;
      for_each_place(fragment, element, [&](unsigned lane, unsigned at) { values[lane] = c[at]; });
      return values;
    };
    for (unsigned reg = 0; reg < fragment.registers(); ++reg) {
      const PerLane<double> low = gather(reg * fragment.per_register);
      const auto give = [&](auto value_of) {
        write_lanes(context, instruction.lists->results[reg], lanes, value_of);
      };
      if (mode.type == Type::f16) {
        const PerLane<double> high = gather(2 * reg + 1);
        give([&](unsigned lane) {
          return simt::Half::encode(high[lane]) << 16 | simt::Half::encode(low[lane]);
        });
      } else if (mode.type == Type::f32) {
        give([&](unsigned lane) { return canonical(static_cast<float>(low[lane])); });
      } else if (mode.type == Type::f64) {
        give([&](unsigned lane) { return low[lane]; });
      } else {
        give([&](unsigned lane) { return static_cast<u32>(static_cast<s64>(low[lane])); });
      }
    }
  }

  /// Applies `step(a, b, sum)` along k, in order.
  template <class Step>
  void accumulate(Step step) {
    for (unsigned row = 0; row < m; ++row) {
      for (unsigned term = 0; term < k; ++term) {
        for (unsigned column = 0; column < n; ++column) {
          c[row * n + column] = step(a[row * k + term], b[term * n + column], c[row * n + column]);
        }
      }
    }
  }

  const Mode& mode;
  unsigned m, n, k;
  Matrix a, b, c;
};

/// The weight of the leading bit, or of the least normal number for a subnormal. Zero has none.
double magnitude_of(double value, double least_normal) {
  const double leading = std::bit_cast<double>(std::bit_cast<u64>(value) & u64{0x7FF} << 52);
  return value == 0 || !(leading < 0x1p200) ? 0 : std::max(leading, least_normal);
}

double least_normal_of(Type type) {
  return bits_of(type) == 8 || type == Type::f16 ? 0x1p-14 : 0x1p-126;
}

/// Towards zero, but to infinity if it is too large.
double truncated_to_single(double value) {
  const double unit = std::max(magnitude_of(value, 0) * 0x1p-23, 0x1p-149);
  return std::trunc(value / unit) * unit + 0.0;
}

/// The unit adds up to 16 exact products and the accumulator at once. It first cuts each off, 25
/// bits below the greatest of their exponents, and it does not normalise a product to find that.
template <unsigned TermsAtOnce>
void multiply_reals(const Instruction& instruction, Context& context, LaneMask lanes) {
  constexpr unsigned width = 8;
  using Row = std::array<double, width>;
  Product product(instruction, context);
  const auto& [mode, m, n, k, a, b, c] = product;
  const double least = least_normal_of(mode.source_type);
  std::array<double, 512> a_magnitudes;
  std::array<double, 512> b_magnitudes;
  for (unsigned at = 0; at < m * k; ++at) a_magnitudes[at] = magnitude_of(a[at], least);
  for (unsigned at = 0; at < k * n; ++at) b_magnitudes[at] = magnitude_of(b[at], least);

  // For 8-bit floats the chip sums the products alone, and then adds C with rounding.
  std::array<double, 256> addends;
  const bool adds_last = bits_of(mode.source_type) == 8;
  for (unsigned at = 0; at < m * n && adds_last; ++at)
    addends[at] = std::exchange(product.c[at], 0);

  const unsigned at_once = std::min(k, TermsAtOnce);
  for (unsigned first = 0; first < k; first += at_once) {
    for (unsigned at = 0; at < m * n; at += width) {
      const unsigned in_a = at / n * k + first;
      const unsigned in_b = first * n + at % n;
      Row scale;
      for (unsigned i = 0; i < width; ++i)
        scale[i] = std::max(magnitude_of(c[at + i], least_normal_of(mode.fourth_type)), 0x1p-133);
      for (unsigned term = 0; term < at_once; ++term) {
#pragma GCC unroll 1  // or it is unrolled before the vectoriser sees it
        for (unsigned i = 0; i < width; ++i) {
          scale[i] =
              std::max(scale[i], a_magnitudes[in_a + term] * b_magnitudes[in_b + term * n + i]);
        }
      }
      Row sum;
      for (unsigned i = 0; i < width; ++i) {
        scale[i] = 0x1p25 / scale[i];
        sum[i] = std::trunc(c[at + i] * scale[i]);
      }
      for (unsigned term = 0; term < at_once; ++term) {
#pragma GCC unroll 1
        for (unsigned i = 0; i < width; ++i)
          sum[i] += std::trunc(a[in_a + term] * b[in_b + term * n + i] * scale[i]);
      }
      for (unsigned i = 0; i < width; ++i) product.c[at + i] = sum[i] / scale[i] + 0.0;
    }
    if (mode.type == Type::f16 && mode.fourth_type == Type::f16)
      continue;  // rounded as it is written
    for (unsigned at = 0; at < m * n; ++at) product.c[at] = truncated_to_single(c[at]);
  }
  for (unsigned at = 0; at < m * n && adds_last; ++at) product.c[at] += addends[at];
  product.write(instruction, context, lanes);
}

void multiply_doubles(const Instruction& instruction, Context& context, LaneMask lanes) {
  Product product(instruction, context);
  product.accumulate([](double a, double b, double sum) {
    return simt::with_chips_nan(std::fma(a, b, sum), a, b, sum);
  });
  product.write(instruction, context, lanes);
}

void multiply_integers(const Instruction& instruction, Context& context, LaneMask lanes) {
  Product product(instruction, context);
  // The .xor of two bits is their sum, less twice their product.
  const double differs = instruction.mode.combine == Combine::odd ? 1 : 0;
  product.accumulate([differs](double a, double b, double sum) {
    return sum + a * b + differs * (a + b - 3 * a * b);
  });
  for (unsigned at = 0; at < product.m * product.n && instruction.mode.finite; ++at) {
    product.c[at] = std::clamp<double>(product.c[at], INT32_MIN, INT32_MAX);
  }
  product.write(instruction, context, lanes);
}

}  // namespace
}  // namespace tensor

Handlers select_tensor_core(const Operation& product) {
  const Mode& mode = product.mode;
  if (mode.type == Type::s32) return {tensor::multiply_integers};
  if (mode.source_type == Type::tf32 && mode.shape.n == 16)
    return {tensor::multiply_reals<4>};  // wmma
  if (mode.type != Type::f64) return {vectorised<tensor::multiply_reals<16>>()};
  if (mode.rounding == Rounding::nearest) return {tensor::multiply_doubles};
  return {with_directed_rounding, tensor::multiply_doubles};
}

}  // namespace uvasim::ptx
