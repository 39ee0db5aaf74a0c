#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "sim/base/bits.hpp"

namespace uvasim::simt {

inline constexpr unsigned warp_size = 32;
inline constexpr std::uint32_t max_block_threads = 1024;

using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = ~LaneMask{0};

template <class T>
using PerLane = std::array<T, warp_size>;

struct Dim3 {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;

  constexpr std::uint64_t volume() const { return std::uint64_t{x} * y * z; }
  friend constexpr bool operator==(const Dim3&, const Dim3&) = default;
};

inline constexpr unsigned max_cluster_blocks = 16;

/// Above these bits, an address in a cluster's shared memory has another block's rank plus one.
inline constexpr std::uint32_t shared_offset_mask = 0xFF'FFFF;
constexpr std::uint32_t in_peer(std::uint32_t offset, unsigned rank) {
  return offset | (rank + 1) << 24;
}
constexpr std::optional<unsigned> peer_of(std::uint32_t address) {
  return address > shared_offset_mask ? std::optional((address >> 24) - 1) : std::nullopt;
}

}  // namespace uvasim::simt
