#pragma once

#include <uvasim/paging_policies.hpp>

/// CLOCK: a block that the GPU has used since the hand last passed gets another round.
class Clock : public uvasim::api::EvictionPolicy {
 public:
  std::size_t victim(uvasim::api::EvictionQueue& queue) override {
    while (queue.take_accessed(0)) queue.move_to_back(0);
    return 0;
  }
};
