#pragma once

#include <cstdint>

#include "models/hardware/gpu/sm/grid.hpp"
#include "models/hardware/gpu/untimed/untimed_cores.hpp"

namespace uvasim::gpu {

/// How a footprint is timed. Unlike a kernel, it says beforehand which memory it uses and how, so
/// that a far shorter spell shows its rate.
struct FootprintPlan {
  FootprintPlan(const UntimedCores& cores, const Grid& grid);

  bool is_far = false;
  bool outgrows_cache = false;
  double sectors = 0;
  /// Enough to keep its memory busy. More would only wait, and take longer to settle.
  std::uint64_t blocks_on_an_sm = 0;
  /// In sectors: until its caches have filled, and what then holds the usual mix of its requests.
  double warm_up = 0;
  double slice = 0;
};

}  // namespace uvasim::gpu
