#pragma once

#include <map>
#include <uvasim/paging_policies.hpp>

/// LFU: each eviction samples the accessed bits, and the block that had its bit set least often
/// goes.
class Lfu : public uvasim::api::EvictionPolicy {
 public:
  void on_departure(const uvasim::api::Block& block) override { uses_.erase(block.id()); }

  std::size_t victim(uvasim::api::EvictionQueue& queue) override {
    std::size_t rarest = 0;
    std::uint64_t fewest = ~std::uint64_t{0};
    for (std::size_t place = 0; place < queue.size(); ++place) {
      const std::uint64_t uses = uses_[queue.at(place).id()] += queue.take_accessed(place) ? 1 : 0;
      if (uses < fewest) rarest = place;
      fewest = std::min(fewest, uses);
    }
    return rarest;
  }

 private:
  std::map<std::uint64_t, std::uint64_t> uses_;
};
