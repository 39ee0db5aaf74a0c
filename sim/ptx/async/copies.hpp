#pragma once

#include "sim/ptx/instructions/lanewise.hpp"

/// A copy into shared memory is a global load that lands there. The SM keeps the groups.
namespace uvasim::ptx::copies {

/// Where a lane's data goes, and how much of it; the rest is zero. It travels with the access.
struct Landing {
  u32 offset;
  u32 bytes;
};

}  // namespace uvasim::ptx::copies
