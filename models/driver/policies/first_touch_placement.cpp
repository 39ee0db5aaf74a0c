#include "models/driver/policies/placement_policy.hpp"

namespace uvasim::driver {
namespace {

/// Pages stay with whoever used them first, and others map them there.
class FirstTouchPlacement : public PlacementPolicy {
 public:
  std::string place(const PageDemand& demand) override {
    return std::string(demand.holder.empty() ? demand.processor : demand.holder);
  }
};

const bool first_touch_is_registered = PlacementPolicies::add<FirstTouchPlacement>("first_touch");

}  // namespace
}  // namespace uvasim::driver
