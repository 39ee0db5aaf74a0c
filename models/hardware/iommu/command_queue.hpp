#pragma once

#include <algorithm>
#include <vector>

#include "models/hardware/common/context.hpp"

namespace uvasim {

/// The one queue into which all cores put their invalidations, and which serves them in order.
class CommandQueue {
 public:
  CommandQueue(const Context& context, Time latency, std::uint32_t slots)
      : events_(context.events()), latency_(latency), free_from_(slots) {
    context.add_statistic("commands", commands_, "Invalidations that passed its command queue");
    context.add_statistic("command_wait_ns", waited_, "What those waited for the ones before them");
  }

  /// When a command that is queued now is done.
  Time add() {
    Time& slot = free_from_[added_++ % free_from_.size()];
    const Time start = std::max(slot, events_.now());
    ++commands_;
    waited_ += start - events_.now();
    return slot = start + latency_;
  }

 private:
  EventQueue& events_;
  Time latency_;
  std::vector<Time> free_from_;
  std::size_t added_ = 0;
  Counter commands_ = 0;
  Time waited_{};
};

}  // namespace uvasim
