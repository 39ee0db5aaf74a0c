#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

namespace uvasim::simt {

/// A double-precision result as the chip gives it. A NaN that came from no operand has its sign set
/// there and on x86-64, but not on Arm.
template <class... Operand>
double with_chips_nan(double result, [[maybe_unused]] Operand... operands) {
#if !defined(__x86_64__)
  if (std::isnan(result) && !(std::isnan(operands) || ...)) {
    return std::bit_cast<double>(std::uint64_t{0xFFF8} << 48);
  }
#endif
  return result;
}

}  // namespace uvasim::simt
