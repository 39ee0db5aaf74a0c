#include "models/hardware/translation/walk_scheduler.hpp"

namespace uvasim {
namespace {

/// Prefers the walk that holds up the most accesses.
class MostWaitersWalks : public WalkScheduler {
 public:
  std::size_t choose(WalkQueue& queue) override {
    return cheapest(
        queue, [&](std::size_t place) { return -static_cast<std::int64_t>(queue.waiters(place)); });
  }
};

const bool most_waiters_walks_are_registered =
    WalkSchedulers::add<MostWaitersWalks>("most_waiters");

}  // namespace
}  // namespace uvasim
