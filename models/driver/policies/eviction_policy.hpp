#pragma once

#include "models/driver/policies/block_facts.hpp"
#include "models/hardware/common/policy_registry.hpp"

namespace uvasim::driver {

/// The managed blocks that a GPU holds. They join at the back, and there is at least one.
class EvictionQueue {
 public:
  virtual ~EvictionQueue() = default;
  virtual std::size_t size() const = 0;
  virtual BlockFacts at(std::size_t place) = 0;
  virtual void move_to_back(std::size_t place) = 0;
  /// Whether the GPU has used it since this was last asked. Its TLBs forget the block.
  virtual bool take_accessed(std::size_t place) = 0;
};

/// Chooses the block that leaves one full GPU.
class EvictionPolicy {
 public:
  virtual ~EvictionPolicy() = default;
  virtual void on_arrival(const BlockFacts& /*block*/) {}
  /// More of its pages are asked for. Returns whether it goes to the back again.
  virtual bool on_use(const BlockFacts& /*block*/) { return false; }
  virtual void on_departure(const BlockFacts& /*block*/) {}
  /// A place in the queue. If that block is busy, the next that is not goes instead.
  virtual std::size_t victim(EvictionQueue& queue) = 0;
};

/// The argument is a seed.
using EvictionPolicies = PolicyRegistry<EvictionPolicy, std::uint64_t>;

}  // namespace uvasim::driver
