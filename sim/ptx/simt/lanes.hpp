#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace uvasim::simt {

inline constexpr unsigned warp_size = 32;
inline constexpr std::uint32_t max_block_threads = 1024;

using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

template <class T>
using PerLane = std::array<T, warp_size>;

/// Calls `visit(index)` for each set bit, lowest first.
template <class Mask, class Visit>
inline void for_each_bit(Mask mask, Visit&& visit) {
  for (; mask != 0; mask &= mask - 1) visit(static_cast<unsigned>(std::countr_zero(mask)));
}

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  constexpr std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  friend constexpr bool operator==(const Dim3&, const Dim3&) = default;
};

}  // namespace uvasim::simt
