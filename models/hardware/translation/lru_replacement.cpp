#include <algorithm>

#include "models/hardware/translation/replacement_policy.hpp"
#include "sim/base/zeroed_array.hpp"

namespace uvasim {
namespace {

/// Evicts the entry that has gone unused the longest.
class LruReplacement : public ReplacementPolicy {
 public:
  explicit LruReplacement(TlbShape shape)
      : ways_(shape.ways), last_use_(std::size_t{shape.sets} * shape.ways) {}

  void on_hit(std::uint32_t set, std::uint32_t way) override {
    last_use_[std::size_t{set} * ways_ + way] = ++uses_;
  }
  void on_fill(std::uint32_t set, std::uint32_t way) override { on_hit(set, way); }
  std::uint32_t victim(std::uint32_t set) override {
    const std::uint64_t* first = &last_use_[std::size_t{set} * ways_];
    return static_cast<std::uint32_t>(std::min_element(first, first + ways_) - first);
  }

 private:
  std::uint32_t ways_;
  ZeroedArray<std::uint64_t> last_use_;
  std::uint64_t uses_ = 0;
};

const bool lru_is_registered = ReplacementPolicies::add<LruReplacement>("lru");

}  // namespace
}  // namespace uvasim
