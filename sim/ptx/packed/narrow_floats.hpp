#pragma once

#include <bit>
#include <cstdint>
#include <limits>

#include "sim/ptx/simt/half.hpp"
#include "sim/ptx/types.hpp"

namespace uvasim::ptx {

/// The value of the low bits of `bits`, as a float of 32 bits or fewer.
inline float decode_float(Type type, std::uint32_t bits) {
  switch (type) {
    case Type::f16: return simt::Half::decode(bits);
    case Type::bf16: return simt::BrainFloat::decode(bits);
    case Type::e5m2: return simt::Half::decode(bits << 8);
    case Type::e4m3:  // has no infinity, and one NaN
      if ((bits & 0x7F) == 0x7F) return std::numeric_limits<float>::quiet_NaN();
      return simt::Half::decode((bits & 0x80) << 8 | (bits & 0x7F) << 7) * 0x1p8F;
    case Type::tf32: return std::bit_cast<float>(bits & 0xFFFF'E000);
    default: return std::bit_cast<float>(bits);
  }
}

}  // namespace uvasim::ptx
