#include "models/hardware/translation/replacement_policy.hpp"
#include "sim/base/random.hpp"

namespace uvasim {
namespace {

/// Evicts any entry, which softens the cliff at the end of a TLB's reach.
class RandomReplacement : public ReplacementPolicy {
 public:
  explicit RandomReplacement(TlbShape shape) : ways_(shape.ways), random_(shape.seed) {}

  void on_hit(std::uint32_t /*set*/, std::uint32_t /*way*/) override {}
  void on_fill(std::uint32_t /*set*/, std::uint32_t /*way*/) override {}
  std::uint32_t victim(std::uint32_t /*set*/) override {
    return static_cast<std::uint32_t>(random_.below(ways_));
  }

 private:
  std::uint32_t ways_;
  Random random_;
};

const bool random_is_registered = ReplacementPolicies::add<RandomReplacement>("random");

}  // namespace
}  // namespace uvasim
