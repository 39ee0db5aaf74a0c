#include "models/driver/policies/prefetcher.hpp"

namespace uvasim::driver {
namespace {

/// Brings each fault's 64 KiB region, and the one after it.
class SequentialPrefetcher : public Prefetcher {
 public:
  PageMask choose(const PageDemand& demand) override {
    const PageMask regions = widen(demand.faulted);
    return (regions | regions << region_pages) & demand.existing;
  }
};

const bool sequential_is_registered = Prefetchers::add<SequentialPrefetcher>("sequential");

}  // namespace
}  // namespace uvasim::driver
