#include "models/driver/policies/eviction_policy.hpp"
#include "sim/base/random.hpp"

namespace uvasim::driver {
namespace {

/// Evicts any block, so that a loop over too much memory still finds some of it there.
class RandomEviction : public EvictionPolicy {
 public:
  explicit RandomEviction(std::uint64_t seed) : random_(seed) {}

  bool requeues() const override { return false; }
  std::size_t victim(std::size_t queue_length) override { return random_.below(queue_length); }

 private:
  Random random_;
};

const bool random_is_registered = EvictionPolicies::add<RandomEviction>("random");

}  // namespace
}  // namespace uvasim::driver
