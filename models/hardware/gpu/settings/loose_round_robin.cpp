#include <bit>

#include "models/hardware/gpu/settings/warp_policy.hpp"

namespace uvasim::gpu {
namespace {

/// Takes the next ready warp after the last one.
class LooseRoundRobin : public WarpPolicy {
 public:
  unsigned pick(WarpMask ready, unsigned last, const ArrivalOrder& /*arrival*/) override {
    const auto skipped = std::countr_zero(std::rotr(ready, static_cast<int>(last + 1)));
    return (last + 1 + static_cast<unsigned>(skipped)) % max_sm_warps;
  }
};

const bool lrr_is_registered = WarpPolicies::add<LooseRoundRobin>("lrr");

}  // namespace
}  // namespace uvasim::gpu
