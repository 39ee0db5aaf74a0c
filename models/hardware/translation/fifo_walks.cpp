#include "models/hardware/translation/walk_scheduler.hpp"

namespace uvasim {
namespace {

/// Walks in the order of the misses.
class FifoWalks : public WalkScheduler {
 public:
  std::size_t choose(WalkQueue& /*queue*/) override { return 0; }
};

const bool fifo_walks_are_registered = WalkSchedulers::add<FifoWalks>("fifo");

}  // namespace
}  // namespace uvasim
