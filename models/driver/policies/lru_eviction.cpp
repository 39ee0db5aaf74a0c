#include "models/driver/policies/eviction_policy.hpp"

namespace uvasim::driver {
namespace {

/// Evicts the block to which no page has come for the longest.
class LruEviction : public EvictionPolicy {
 public:
  explicit LruEviction(std::uint64_t /*seed*/) {}

  bool on_use(const BlockFacts& /*block*/) override { return true; }
  std::size_t victim(EvictionQueue& /*queue*/) override { return 0; }
};

const bool lru_is_registered = EvictionPolicies::add<LruEviction>("lru");

}  // namespace
}  // namespace uvasim::driver
