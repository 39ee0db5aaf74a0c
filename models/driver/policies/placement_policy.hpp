#pragma once

#include <string>

#include "models/driver/policies/block_facts.hpp"
#include "models/hardware/common/policy_registry.hpp"

namespace uvasim::driver {

/// Decides where pages lie for which there is no advice.
class PlacementPolicy {
 public:
  virtual ~PlacementPolicy() = default;
  /// The processor that is to hold pages that faulted. If the one that asks cannot map them there,
  /// they come to it.
  virtual std::string place(const PageDemand& demand) = 0;
  /// Whether pages migrate that the access counters have found in use over a link.
  virtual bool follows_counters(const PageDemand& /*demand*/) { return true; }
};

using PlacementPolicies = PolicyRegistry<PlacementPolicy>;

}  // namespace uvasim::driver
