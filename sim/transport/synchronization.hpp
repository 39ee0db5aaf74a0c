#pragma once

#include <coroutine>
#include <cstddef>
#include <deque>
#include <vector>

#include "sim/transport/event_queue.hpp"
#include "sim/transport/scope_guard.hpp"
#include "sim/transport/task.hpp"

namespace uvasim {

/// Something that happens once. Coroutines that await it go on in the order in which they came.
class Latch {
 public:
  explicit Latch(EventQueue& events) : events_(events) {}

  bool is_open() const { return open_; }
  void open() {
    open_ = true;
    for (const auto waiter : waiters_) events_.soon([waiter] { waiter.resume(); });
    waiters_.clear();
  }

  auto wait() {
    struct Awaiter {
      Latch* latch;
      bool await_ready() const { return latch->open_; }
      void await_suspend(std::coroutine_handle<> waiter) const {
        latch->waiters_.push_back(waiter);
      }
      void await_resume() const {}
    };
    return Awaiter{this};
  }

 private:
  EventQueue& events_;
  std::vector<std::coroutine_handle<>> waiters_;
  bool open_ = false;
};

/// Admits a number of coroutines at a time, first come, first served.
class Semaphore {
 public:
  Semaphore(EventQueue& events, std::size_t places) : events_(events), free_(places) {}

  auto acquire() {
    struct Awaiter {
      Semaphore* semaphore;
      bool await_ready() const { return semaphore->try_acquire(); }
      void await_suspend(std::coroutine_handle<> waiter) const {
        semaphore->waiters_.push_back(waiter);
      }
      void await_resume() const {}
    };
    return Awaiter{this};
  }

  /// The same, for as long as the result lives.
  Task<ScopeGuard> hold() {
    co_await acquire();
    co_return ScopeGuard([this] { release(); });
  }

  void release() {
    if (waiters_.empty()) {
      ++free_;
      return;
    }
    events_.soon([waiter = waiters_.front()] { waiter.resume(); });
    waiters_.pop_front();
  }

  bool is_free() const { return free_ > 0; }
  bool try_acquire() {
    if (free_ == 0) return false;
    --free_;
    return true;
  }

 private:
  EventQueue& events_;
  std::size_t free_;
  std::deque<std::coroutine_handle<>> waiters_;
};

}  // namespace uvasim
