#include <algorithm>

#include "models/hardware/gpu/settings/warp_policy.hpp"
#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::gpu {
namespace {

/// Stays with a warp until it stalls, and then takes the one that has been resident longest.
class GreedyThenOldest : public WarpPolicy {
 public:
  unsigned pick(WarpMask ready, unsigned last, const ArrivalOrder& arrival) override {
    if ((ready & warp_bit(last)) != 0) return last;
    std::uint64_t oldest = ~std::uint64_t{0};
    for_each_bit(ready, [&](unsigned slot) {
      oldest = std::min(oldest, arrival[slot] * max_sm_warps + slot);
    });
    return oldest % max_sm_warps;
  }
};

const bool gto_is_registered = WarpPolicies::add<GreedyThenOldest>("gto");

}  // namespace
}  // namespace uvasim::gpu
