#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <utility>

#include "sim/transport/event_queue.hpp"
#include "sim/transport/task.hpp"

namespace uvasim {

/// Counts the accesses that have their physical address and have yet to move their data. A page
/// may move only when those from before its shootdown are over.
class TranslationUses {
 public:
  using Ticket = std::uint16_t;

  explicit TranslationUses(EventQueue& events) : events_(events), periods_(1) {}

  Ticket begin() {
    ++periods_.back().open;
    return static_cast<Ticket>(first_ + periods_.size() - 1);
  }
  void end(Ticket ticket) {
    --periods_[static_cast<Ticket>(ticket - first_)].open;
    close_periods();
  }

  /// To be awaited: ends when every use that began before has.
  auto drain() {
    return answer<bool>([this](std::function<void(bool)> done) {
      periods_.back().on_over = std::move(done);
      periods_.emplace_back();
      close_periods();
    });
  }

 private:
  struct Period {
    std::uint64_t open = 0;
    std::function<void(bool)> on_over;
  };

  void close_periods() {
    for (; periods_.size() > 1 && periods_.front().open == 0; periods_.pop_front(), ++first_) {
      events_.soon([done = std::move(periods_.front().on_over)] { done(true); });
    }
  }

  EventQueue& events_;
  std::deque<Period> periods_;  // a drain ends one and starts the next
  Ticket first_ = 0;
};

}  // namespace uvasim
