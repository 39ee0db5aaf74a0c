#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "sim/ptx/instructions/float_rules.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/matrix/fragment.hpp"
#include "sim/ptx/matrix/tensor_sums.hpp"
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

template <unsigned TermsAtOnce>
void multiply_reals(const Instruction& instruction, Context& context, LaneMask lanes) {
  Product product(instruction, context);
  const auto& [mode, m, n, k, a, b, c] = product;
  // For 8-bit floats the chip sums the products alone, as halves, and then adds C with rounding.
  const bool adds_last = bits_of(mode.source_type) == 8;
  const Type factor = adds_last ? Type::f16 : mode.source_type;
  const SumRules rules{.terms = TermsAtOnce,
                       .left = factor,
                       .right = factor,
                       .addend = mode.fourth_type,
                       .rounds_to_half = mode.type == Type::f16 && mode.fourth_type == Type::f16};
  std::array<float, 512> right;
  for (unsigned at = 0; at < k * n; ++at) right[at] = static_cast<float>(b[at]);
  const auto height = static_cast<unsigned>(std::min<std::size_t>(m, Column().size()));
  for (unsigned first = 0; first < m; first += height) {
    std::array<Column, 32> left;
    std::array<Column, 32> sums;
    std::fill_n(left.begin(), k, Column{});
    std::fill_n(sums.begin(), n, Column{});
    for (unsigned row = 0; row < height; ++row) {
      for (unsigned term = 0; term < k; ++term)
        left[term][row] = static_cast<float>(a[(first + row) * k + term]);
      for (unsigned column = 0; column < n && !adds_last; ++column)
        sums[column][row] = static_cast<float>(c[(first + row) * n + column]);
    }
    add_products(std::span(left).first(k), {std::span(right).first(std::size_t{k} * n), n, 1},
                 std::span(sums).first(n), rules);
    for (unsigned row = 0; row < height; ++row) {
      for (unsigned column = 0; column < n; ++column) {
        double& sum = product.c[(first + row) * n + column];
        sum = adds_last ? sum + sums[column][row] : sums[column][row];
      }
    }
  }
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
