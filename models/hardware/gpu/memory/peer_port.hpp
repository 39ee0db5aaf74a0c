#pragma once

#include <algorithm>

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "models/hardware/gpu/memory/shared_parts.hpp"

namespace uvasim::gpu {

/// An SM's way to the shared memory of the other SMs in its clusters.
class PeerPort {
 public:
  PeerPort(SharedParts& shared, Desk* const& desk)
      : desk_(desk),
        interval_(shared.settings.exact_cycles(shared.settings.sm.clusters.sector_interval)),
        latency_(shared.cycles(shared.settings.sm.clusters.latency)) {}

  /// For its peer lanes. Returns when it is over.
  Cycle access(const simt::MemoryAccess& access, Cycle cycle) {
    simt::PerLane<std::uint64_t> sectors;
    auto end = sectors.begin();
    for_each_bit(access.peer_lanes,
                 [&](unsigned lane) { *end++ = access.addresses[lane] / sector_bytes; });
    std::sort(sectors.begin(), end);
    end = std::unique(sectors.begin(), end);
    const auto count = static_cast<unsigned>(end - sectors.begin());
    const auto in_one_line = [](std::uint64_t a, std::uint64_t b) {
      return (a ^ b) < line_bytes / sector_bytes;
    };
    const auto lines =
        static_cast<unsigned>(std::unique(sectors.begin(), end, in_one_line) - sectors.begin());
    // A load's requests take turns too, and an atomic's sectors go both ways.
    const unsigned turns = count + (is_atomic(access)                       ? count
                                    : access.kind == simt::AccessKind::load ? lines
                                                                            : 0);
    desk_->counters.peer_sectors += count;
    desk_->counters.peer_turns += turns;
    free_ = std::max(free_, static_cast<double>(cycle)) + interval_ * turns;
    return static_cast<Cycle>(free_) + (access.returns_data() ? latency_ : latency_ / 2);
  }

  /// When a warp that has just made a request has found room in the queue.
  Cycle accepts_from() const { return static_cast<Cycle>(free_) - queue_cycles; }

 private:
  static constexpr Cycle queue_cycles = 256;

  Desk* const& desk_;
  double interval_;
  Cycle latency_;
  double free_ = 0;
};

}  // namespace uvasim::gpu
