#pragma once

#include <set>
#include <uvasim/paging_policies.hpp>

/// LRU, until blocks that it has evicted keep coming back. That is a loop over too much memory, in
/// which the newest block is needed latest.
class Refault : public uvasim::api::EvictionPolicy {
 public:
  explicit Refault(const uvasim::api::Site& site)
      : patience_(site.setting("patience")),
        refaults_(site.add_statistic("refaults", "Blocks that came back")) {}

  void on_arrival(const uvasim::api::Block& block) override {
    const bool is_back = gone_.erase(block.id()) > 0;
    in_a_row_ = is_back ? in_a_row_ + 1 : 0;
    refaults_ += is_back ? 1 : 0;
  }
  bool on_use(const uvasim::api::Block& /*block*/) override { return true; }
  void on_departure(const uvasim::api::Block& block) override { gone_.insert(block.id()); }

  std::size_t victim(uvasim::api::EvictionQueue& queue) override {
    return in_a_row_ >= patience_ ? queue.size() - 1 : 0;
  }

 private:
  std::uint64_t patience_;
  std::uint64_t& refaults_;
  std::uint64_t in_a_row_ = 0;
  std::set<std::uint64_t> gone_;
};
