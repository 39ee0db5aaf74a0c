#include "models/driver/policies/placement_policy.hpp"

namespace uvasim::driver {
namespace {

/// NVIDIA's: pages go to whoever faults on them.
class MigratingPlacement : public PlacementPolicy {
 public:
  std::string place(const PageDemand& demand) override { return std::string(demand.processor); }
};

const bool migrating_is_registered = PlacementPolicies::add<MigratingPlacement>("migrate");

}  // namespace
}  // namespace uvasim::driver
