#pragma once

#include <list>

#include "models/driver/paging/managed_block.hpp"
#include "models/driver/policies/eviction_policy.hpp"

namespace uvasim::driver {

/// The blocks that have frames on one GPU, and the policy by which they leave it.
class ResidentBlocks : private EvictionQueue {
 public:
  ResidentBlocks(DeviceId gpu, std::unique_ptr<EvictionPolicy> policy)
      : gpu_(gpu), policy_(std::move(policy)) {}

  bool is_empty() const { return queue_.empty(); }
  void add(ManagedBlock& block);
  void renew(ManagedBlock& block);
  void remove(ManagedBlock& block);
  /// Null if all are locked.
  ManagedBlock* choose_victim();

 private:
  using Queue = std::list<ManagedBlock*>;

  std::size_t size() const override { return queue_.size(); }
  BlockFacts at(std::size_t place) override { return facts_of(**seek(place)); }
  void move_to_back(std::size_t place) override;
  bool take_accessed(std::size_t place) override;
  Queue::iterator seek(std::size_t place);

  DeviceId gpu_;
  std::unique_ptr<EvictionPolicy> policy_;
  Queue queue_;
  Queue::iterator cursor_;  // so that a policy's pass over the queue takes a step for each block
  std::ptrdiff_t cursor_place_ = 0;
};

}  // namespace uvasim::driver
