#pragma once

#include <algorithm>

#include "models/hardware/gpu/memory/shared_parts.hpp"

namespace uvasim::gpu {

/// The one path of an SM through which shared memory, L1, shuffles and barriers all go.
class MemoryPipe {
 public:
  MemoryPipe(SharedParts& shared, Desk* const& desk)
      : desk_(desk),
        interval_(std::max<Cycle>(shared.cycles(shared.settings.sm.memory_interval), 1)),
        shared_latency_(shared.cycles(shared.settings.sm.shared_latency)),
        conflict_latency_(shared.cycles(shared.settings.sm.conflict_latency)) {}

  /// Returns the cycle of the first of the passes.
  Cycle occupy(Cycle cycle, unsigned passes) {
    const Cycle start = std::max(cycle, free_);
    free_ = start + interval_ * passes;
    desk_->counters.memory_pipe_cycles += static_cast<Counter>(interval_ * passes);
    return start;
  }

  /// The same for L1, but of the last.
  Cycle occupy_l1(Cycle cycle, unsigned passes) {
    return occupy(cycle, passes) + interval_ * (passes - 1);
  }

  /// Writing what a miss brings takes a pass for every two sectors, which is charged at the miss.
  void add_fill(unsigned sectors) {
    unwritten_sectors_ += sectors;
    occupy(free_, unwritten_sectors_ / 2);
    unwritten_sectors_ %= 2;
  }

  /// Returns when the result can be used.
  Cycle access_shared(Cycle cycle, unsigned passes) {
    desk_->counters.shared_passes += passes;
    return occupy(cycle, passes) + shared_latency_ + conflict_latency_ * (passes - 1);
  }

  /// When a warp that has just used the pipe has found room in the queue before it.
  Cycle accepts_from() const { return free_ - queue_cycles; }

 private:
  static constexpr Cycle queue_cycles = 32;

  Desk* const& desk_;
  Cycle interval_;
  Cycle shared_latency_;
  Cycle conflict_latency_;
  Cycle free_ = 0;
  unsigned unwritten_sectors_ = 0;
};

}  // namespace uvasim::gpu
