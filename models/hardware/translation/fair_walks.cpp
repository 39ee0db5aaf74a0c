#include <map>

#include "models/hardware/translation/walk_scheduler.hpp"

namespace uvasim {
namespace {

/// Lets address spaces take turns, so that one with many misses does not hold up the others.
class FairWalks : public WalkScheduler {
 public:
  std::size_t choose(WalkQueue& queue) override {
    const std::size_t chosen =
        cheapest(queue, [&](std::size_t place) { return last_turn_[queue.space(place)]; });
    last_turn_[queue.space(chosen)] = ++turns_;
    return chosen;
  }

 private:
  std::map<SpaceId, std::uint64_t> last_turn_;
  std::uint64_t turns_ = 0;
};

const bool fair_walks_are_registered = WalkSchedulers::add<FairWalks>("fair");

}  // namespace
}  // namespace uvasim
