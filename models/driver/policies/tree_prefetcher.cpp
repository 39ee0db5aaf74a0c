#include "models/driver/policies/prefetcher.hpp"

namespace uvasim::driver {
namespace {

/// NVIDIA's: each fault widens to its 64 KiB region, and then to the largest node above it, in a
/// binary tree over the block, of which more than 51% is resident or faulted.
class TreePrefetcher : public Prefetcher {
 public:
  PageMask choose(const PageDemand& demand) override {
    PageMask chosen = widen(demand.faulted) & demand.existing;
    const PageMask present = chosen | demand.resident;
    for (std::size_t size = 2 * region_pages; size <= block_pages; size *= 2) {
      for (std::size_t first = 0; first < block_pages; first += size) {
        const PageMask node = page_range(first, size) & demand.existing;
        if ((node & demand.faulted).any() && 100 * (node & present).count() > 51 * node.count()) {
          chosen |= node;
        }
      }
    }
    return chosen;
  }
};

const bool tree_is_registered = Prefetchers::add<TreePrefetcher>("tree");

}  // namespace
}  // namespace uvasim::driver
