#pragma once

#include <cstdint>

#include "sim/ptx/simt/lanes.hpp"
#include "sim/ptx/simt/timing_op.hpp"

namespace uvasim::simt {

class DirectMemory;

/// Where a block's warps stand while it runs without timing. The masks have a bit for each warp.
struct UntimedTurn {
  DirectMemory* memory = nullptr;
  std::uint32_t ready = 0;
  std::uint32_t blocked = 0;
  std::uint32_t finished = 0;
  std::uint32_t stopped = 0;  // at an event that is the caller's, which `stops` has
  PerLane<Stop> stops{};
  PerLane<std::int32_t> left{};  // the instructions that each may still start

  /// The warp's turn is over, unless it is released.
  void end(unsigned warp, Stop stop) {
    const std::uint32_t bit = 1U << warp;
    ready &= ~bit;
    stops[warp] = stop;
    if (stop == Stop::blocked) {
      blocked |= bit;
    } else if (stop == Stop::finished) {
      finished |= bit;
    } else if (stop != Stop::branch && stop != Stop::awaiting_data) {
      stopped |= bit;
    }
  }
  void release(std::uint32_t warps) {
    ready |= warps & blocked;
    blocked &= ~warps;
  }
};

}  // namespace uvasim::simt
