#include <algorithm>

#include "models/hardware/translation/replacement_policy.hpp"
#include "sim/base/zeroed_array.hpp"

namespace uvasim {
namespace {

/// Evicts the entry that has gone unused the longest.
class LruReplacement : public ReplacementPolicy {
 public:
  explicit LruReplacement(TlbShape shape)
      : ring_size_(std::size_t{shape.ways} + 1), rings_(shape.sets * ring_size_) {}

  void on_hit(std::uint32_t set, std::uint32_t way) override {
    Link* const ring = &rings_[set * ring_size_];
    const std::uint32_t own = way + 1;
    if (ring[0].older == own) return;
    if (const Link link = ring[own]; ring[link.newer].older == own) {
      ring[link.newer].older = link.older;
      ring[link.older].newer = link.newer;
    }
    ring[own] = {.newer = 0, .older = ring[0].older};
    ring[ring[0].older].newer = own;
    ring[0].older = own;
  }
  void on_fill(std::uint32_t set, std::uint32_t way) override { on_hit(set, way); }
  std::uint32_t victim(std::uint32_t set) override { return rings_[set * ring_size_].newer - 1; }

 private:
  /// A set's ways are linked by age, as their number plus one. Zero stands between the two ends.
  struct Link {
    std::uint32_t newer;
    std::uint32_t older;
  };

  std::size_t ring_size_;
  ZeroedArray<Link> rings_;
};

const bool lru_is_registered = ReplacementPolicies::add<LruReplacement>("lru");

}  // namespace
}  // namespace uvasim
