#include "models/driver/policies/eviction_policy.hpp"
#include "sim/base/random.hpp"

namespace uvasim::driver {
namespace {

/// Evicts any block, so that a loop over too much memory still finds some of it there.
class RandomEviction : public EvictionPolicy {
 public:
  explicit RandomEviction(std::uint64_t seed) : random_(seed) {}

  std::size_t victim(EvictionQueue& queue) override { return random_.below(queue.size()); }

 private:
  Random random_;
};

const bool random_is_registered = EvictionPolicies::add<RandomEviction>("random");

}  // namespace
}  // namespace uvasim::driver
