#pragma once

#include <algorithm>
#include <cstdint>

namespace uvasim::litmus {

using Value = std::int64_t;

/// What instructions and conditions compute. A truth is 1 or 0.
enum class Operation : std::uint8_t {
  replace,
  add,
  subtract,
  multiply,
  divide,
  bit_and,
  bit_or,
  bit_xor,
  minimum,
  maximum,
  equal,
  not_equal,
  less,
  at_most,
  greater,
  at_least,
};

/// Wraps around as the hardware does. A division by zero gives all ones.
constexpr Value apply(Operation operation, Value left, Value right) {
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  switch (operation) {
    case Operation::replace: return right;
    case Operation::add: return static_cast<Value>(a + b);
    case Operation::subtract: return static_cast<Value>(a - b);
    case Operation::multiply: return static_cast<Value>(a * b);
    case Operation::divide:
      if (right == -1) return static_cast<Value>(0 - a);
      return right == 0 ? -1 : left / right;
    case Operation::bit_and: return left & right;
    case Operation::bit_or: return left | right;
    case Operation::bit_xor: return left ^ right;
    case Operation::minimum: return std::min(left, right);
    case Operation::maximum: return std::max(left, right);
    case Operation::equal: return left == right;
    case Operation::not_equal: return left != right;
    case Operation::less: return left < right;
    case Operation::at_most: return left <= right;
    case Operation::greater: return left > right;
    case Operation::at_least: return left >= right;
  }
  return 0;
}

}  // namespace uvasim::litmus
