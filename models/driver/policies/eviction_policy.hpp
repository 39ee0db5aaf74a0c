#pragma once

#include <cstddef>
#include <cstdint>

#include "models/hardware/common/policy_registry.hpp"

namespace uvasim::driver {

/// Chooses the managed block that leaves a full GPU, from a queue that blocks join as they come.
/// The driver sees only faults and migrations, and never an access that hits.
class EvictionPolicy {
 public:
  virtual ~EvictionPolicy() = default;

  /// Whether a block goes to the back again when more of its pages come.
  virtual bool requeues() const = 0;
  /// The victim's place in the queue.
  virtual std::size_t victim(std::size_t queue_length) = 0;
};

/// The argument is a seed.
using EvictionPolicies = PolicyRegistry<EvictionPolicy, std::uint64_t>;

}  // namespace uvasim::driver
