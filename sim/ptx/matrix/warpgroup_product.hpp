#pragma once

#include <cstdint>

#include "sim/ptx/operations/operation.hpp"

/// A wgmma.mma_async, of which each warp computes 16 rows as it issues it.
namespace uvasim::ptx::warpgroup {

/// What its `offset` holds.
enum Flag : std::uint8_t {
  left_in_registers = 1,
  transposes_left = 2,
  transposes_right = 4,
  negates = 8,
  is_sparse = 16,
  takes_second_metadata = 32,
};

/// Its sources. The accumulators follow these.
// clang-format off
enum Source : std::uint8_t { left, right = 4, metadata, accumulates, accumulators };
// clang-format on

Handlers select_product(const Operation& product);

}  // namespace uvasim::ptx::warpgroup
