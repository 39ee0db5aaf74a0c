#include "models/driver/policies/eviction_policy.hpp"

namespace uvasim::driver {
namespace {

/// Evicts the block that came first.
class FifoEviction : public EvictionPolicy {
 public:
  explicit FifoEviction(std::uint64_t /*seed*/) {}

  std::size_t victim(EvictionQueue& /*queue*/) override { return 0; }
};

const bool fifo_is_registered = EvictionPolicies::add<FifoEviction>("fifo");

}  // namespace
}  // namespace uvasim::driver
