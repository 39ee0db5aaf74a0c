#include "models/hardware/translation/walk_scheduler.hpp"

namespace uvasim {
namespace {

/// Prefers the walk that has the fewest entries to read.
class ShortestWalks : public WalkScheduler {
 public:
  std::size_t choose(WalkQueue& queue) override {
    return cheapest(queue, [&](std::size_t place) { return queue.reads(place); });
  }
};

const bool shortest_walks_are_registered = WalkSchedulers::add<ShortestWalks>("shortest");

}  // namespace
}  // namespace uvasim
