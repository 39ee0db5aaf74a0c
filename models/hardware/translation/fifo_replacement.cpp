#include "models/hardware/translation/replacement_policy.hpp"
#include "sim/base/zeroed_array.hpp"

namespace uvasim {
namespace {

/// Evicts a set's ways in turn, whether they are used or not.
class FifoReplacement : public ReplacementPolicy {
 public:
  explicit FifoReplacement(TlbShape shape) : ways_(shape.ways), next_(shape.sets) {}

  void on_hit(std::uint32_t /*set*/, std::uint32_t /*way*/) override {}
  void on_fill(std::uint32_t set, std::uint32_t way) override { next_[set] = (way + 1) % ways_; }
  std::uint32_t victim(std::uint32_t set) override { return next_[set]; }

 private:
  std::uint32_t ways_;
  ZeroedArray<std::uint32_t> next_;
};

const bool fifo_is_registered = ReplacementPolicies::add<FifoReplacement>("fifo");

}  // namespace
}  // namespace uvasim
