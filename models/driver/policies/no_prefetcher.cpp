#include "models/driver/policies/prefetcher.hpp"

namespace uvasim::driver {
namespace {

class NoPrefetcher : public Prefetcher {
 public:
  PageMask choose(const PageDemand& demand) override { return demand.faulted; }
};

const bool no_prefetcher_is_registered = Prefetchers::add<NoPrefetcher>("none");

}  // namespace
}  // namespace uvasim::driver
