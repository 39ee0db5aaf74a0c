#pragma once

#include <cstddef>

#include "models/hardware/common/policy_registry.hpp"
#include "models/hardware/translation/translation.hpp"

namespace uvasim {

/// The walks that wait for a walker, oldest first. There is at least one.
class WalkQueue {
 public:
  virtual ~WalkQueue() = default;

  virtual std::size_t size() const = 0;
  virtual SpaceId space(std::size_t place) = 0;
  virtual VirtualAddress address(std::size_t place) = 0;
  virtual Time waited(std::size_t place) = 0;
  /// The misses that it will answer; none for a prefetch.
  virtual std::size_t waiters(std::size_t place) = 0;
  /// The entries that it would read if it started now.
  virtual unsigned reads(std::size_t place) = 0;
};

/// Chooses the walk that a free walker takes.
class WalkScheduler {
 public:
  virtual ~WalkScheduler() = default;

  virtual std::size_t choose(WalkQueue& queue) = 0;

 protected:
  /// The oldest of the walks for which `cost` is least.
  template <class Cost>
  static std::size_t cheapest(const WalkQueue& queue, Cost cost) {
    std::size_t best = 0;
    auto least = cost(best);
    for (std::size_t place = 1; place < queue.size(); ++place) {
      if (const auto own = cost(place); own < least) {
        best = place;
        least = own;
      }
    }
    return best;
  }
};

using WalkSchedulers = PolicyRegistry<WalkScheduler>;

}  // namespace uvasim
