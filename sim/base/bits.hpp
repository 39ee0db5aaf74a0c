#pragma once

#include <bit>

namespace uvasim {

/// Calls `visit(index)` for each set bit, lowest first.
template <class Mask, class Visit>
inline void for_each_bit(Mask mask, Visit&& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

}  // namespace uvasim
