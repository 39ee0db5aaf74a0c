#include <uvasim/paging_policies.hpp>

#include "models/driver/policies/eviction_policy.hpp"
#include "models/driver/policies/placement_policy.hpp"
#include "models/driver/policies/prefetcher.hpp"
#include "tools/library/api/policy_adding.hpp"

namespace uvasim::api {
namespace {

Block as_public(const driver::BlockFacts& block) {
  return {block.process, block.address.value, block.bytes, block.buffer};
}

Demand as_public(const driver::PageDemand& demand) {
  return {as_public(demand.block), demand.processor, demand.holder,   demand.faulted,
          demand.written,          demand.resident,  demand.existing, to_nanoseconds(demand.time)};
}

class CheckedQueue : public EvictionQueue {
 public:
  CheckedQueue(const std::string& policy, driver::EvictionQueue& queue)
      : policy_(policy), queue_(queue) {}

  std::size_t size() const override { return queue_.size(); }
  Block at(std::size_t place) override { return as_public(queue_.at(checked(place))); }
  void move_to_back(std::size_t place) override { queue_.move_to_back(checked(place)); }
  bool take_accessed(std::size_t place) override { return queue_.take_accessed(checked(place)); }
  std::size_t checked(std::size_t place) const { return checked_place(policy_, place, size()); }

 private:
  const std::string& policy_;
  driver::EvictionQueue& queue_;
};

class AddedEviction : public driver::EvictionPolicy {
 public:
  AddedEviction(Guarded<api::EvictionPolicy> policy, std::uint64_t /*seed*/)
      : policy_(std::move(policy)) {}

  void on_arrival(const driver::BlockFacts& block) override {
    policy_(&api::EvictionPolicy::on_arrival, as_public(block));
  }
  bool on_use(const driver::BlockFacts& block) override {
    return policy_(&api::EvictionPolicy::on_use, as_public(block));
  }
  void on_departure(const driver::BlockFacts& block) override {
    policy_(&api::EvictionPolicy::on_departure, as_public(block));
  }
  std::size_t victim(driver::EvictionQueue& queue) override {
    CheckedQueue shown(policy_.name, queue);
    return shown.checked(policy_(&api::EvictionPolicy::victim, shown));
  }

 private:
  Guarded<api::EvictionPolicy> policy_;
};

class AddedPagePrefetcher : public driver::Prefetcher {
 public:
  AddedPagePrefetcher(Guarded<PagePrefetcher> policy) : policy_(std::move(policy)) {}

  driver::PageMask choose(const driver::PageDemand& demand) override {
    return policy_(&api::PagePrefetcher::choose, as_public(demand));
  }
  std::vector<VirtualAddress> choose_blocks(const driver::PageDemand& demand) override {
    std::vector<VirtualAddress> blocks;
    for (const std::uint64_t address :
         policy_(&api::PagePrefetcher::choose_blocks, as_public(demand)))
      blocks.push_back({address});
    return blocks;
  }

 private:
  Guarded<PagePrefetcher> policy_;
};

class AddedPlacement : public driver::PlacementPolicy {
 public:
  AddedPlacement(Guarded<api::PlacementPolicy> policy) : policy_(std::move(policy)) {}

  std::string place(const driver::PageDemand& demand) override {
    return policy_(&api::PlacementPolicy::place, as_public(demand));
  }
  bool follows_counters(const driver::PageDemand& demand) override {
    return policy_(&api::PlacementPolicy::follows_counters, as_public(demand));
  }

 private:
  Guarded<api::PlacementPolicy> policy_;
};

}  // namespace

void add_eviction_policy(const std::string& name, Maker<EvictionPolicy> make,
                         const PolicySettings& settings) {
  add_policy<driver::EvictionPolicies, AddedEviction>(name, std::move(make), settings);
}

void add_page_prefetcher(const std::string& name, Maker<PagePrefetcher> make,
                         const PolicySettings& settings) {
  add_policy<driver::Prefetchers, AddedPagePrefetcher>(name, std::move(make), settings);
}

void add_placement_policy(const std::string& name, Maker<PlacementPolicy> make,
                          const PolicySettings& settings) {
  add_policy<driver::PlacementPolicies, AddedPlacement>(name, std::move(make), settings);
}

}  // namespace uvasim::api
