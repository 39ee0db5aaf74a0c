#pragma once

#include <array>
#include <cstdint>

#include "models/hardware/common/policy_registry.hpp"

namespace uvasim::gpu {

inline constexpr unsigned max_sm_warps = 64;

/// A bit for each of an SM's warp slots.
using WarpMask = std::uint64_t;
/// For each slot, how many warps came to the SM before the one that is in it.
using ArrivalOrder = std::array<std::uint64_t, max_sm_warps>;

constexpr WarpMask warp_bit(unsigned slot) { return WarpMask{1} << slot; }

/// Chooses which of a scheduler's ready warps issues.
class WarpPolicy {
 public:
  virtual ~WarpPolicy() = default;

  /// `ready` has at least two warps; `last` is the one that this scheduler issued before.
  virtual unsigned pick(WarpMask ready, unsigned last, const ArrivalOrder& arrival) = 0;
};

using WarpPolicies = PolicyRegistry<WarpPolicy>;

}  // namespace uvasim::gpu
