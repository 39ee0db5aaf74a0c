#pragma once

#include <bit>
#include <cmath>
#include <limits>

#include "sim/ptx/operations/instruction.hpp"

namespace uvasim::ptx {

inline constexpr auto canonical_nan = std::bit_cast<float>(0x7FFF'FFFF);

/// The chip has one single-precision NaN, and keeps the payloads of double-precision ones.
inline float canonical(float value) { return std::isnan(value) ? canonical_nan : value; }
inline double canonical(double value) { return value; }

/// A handler that calls the inner one with the host rounding as the instruction says.
void with_directed_rounding(const Instruction& instruction, Context& context, simt::LaneMask lanes);

/// What .ftz and .sat do in single precision, as bounds, so that applying them needs no branch.
class FloatRules {
 public:
  explicit FloatRules(const Mode& mode)
      : least_(mode.flush ? std::numeric_limits<float>::min() : 0),
        low_(mode.saturate ? 0 : -std::numeric_limits<float>::infinity()),
        high_(mode.saturate ? 1 : std::numeric_limits<float>::infinity()),
        nan_(mode.saturate ? 0 : canonical_nan) {}

  float input(float value) const {
    return std::abs(value) < least_ ? std::copysign(0.0F, value) : value;
  }
  float output(float value) const {
    const float flushed = input(value);
    const float above_low = flushed > low_ ? flushed : low_;
    return std::isnan(value) ? nan_ : above_low < high_ ? above_low : high_;
  }

  /// These leave every other type alone.
  template <class T>
  T input(T value) const {
    return value;
  }
  template <class T>
  T output(T value) const {
    return value;
  }

 private:
  float least_;
  float low_;
  float high_;
  float nan_;
};

}  // namespace uvasim::ptx
