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

  explicit TranslationUses(EventQueue& events) : events_(events) {}

  Ticket begin() {
    ++open_;
    return present_;
  }
  void end(Ticket ticket) {
    if (ticket == present_) return void(--open_);
    --earlier_[earlier_.size() - static_cast<Ticket>(present_ - ticket)].open;
    close_periods();
  }

  /// To be awaited: ends when every use that began before has.
  auto drain() {
    return answer<bool>([this](std::function<void(bool)> done) {
      earlier_.push_back({std::exchange(open_, 0), std::move(done)});
      ++present_;
      close_periods();
    });
  }

 private:
  struct Period {
    std::uint64_t open = 0;
    std::function<void(bool)> on_over;
  };

  void close_periods() {
    for (; !earlier_.empty() && earlier_.front().open == 0; earlier_.pop_front()) {
      events_.soon([done = std::move(earlier_.front().on_over)] { done(true); });
    }
  }

  EventQueue& events_;
  Ticket present_ = 0;      // a drain ends one period and starts the next
  std::uint64_t open_ = 0;  // in the present one
  std::deque<Period> earlier_;
};

}  // namespace uvasim
