#pragma once

#include <deque>

#include "sim/formats/cuda/runtime_link.hpp"
#include "sim/transport/synchronization.hpp"
#include "sim/transport/task.hpp"

namespace uvasim::runtime {

/// Hands functions, one at a time, to the program's thread that runs them.
class HostFunctions {
 public:
  explicit HostFunctions(EventQueue& events) : events_(events), waiting_(events, 0) {}

  /// Ends when the function has returned.
  Task<> run(cuda::link::HostFunction function) {
    if (is_abandoned_) co_return;
    Latch returned(events_);
    queue_.push_back({function, &returned});
    waiting_.release();
    co_await returned.wait();
  }

  /// For that thread, once the last one has returned.
  Task<cuda::link::HostFunction> next() {
    if (std::exchange(is_running_, false)) end_first();
    do {
      co_await waiting_.acquire();
    } while (queue_.empty());
    is_running_ = true;
    ++started_;
    co_return queue_.front().function;
  }

  /// The process has gone.
  void abandon() {
    is_abandoned_ = true;
    is_running_ = false;
    while (!queue_.empty()) end_first();
  }

  bool is_running() const { return is_running_; }
  std::uint64_t started() const { return started_; }

  std::uint64_t unfinished = 0;  // in streams

 private:
  struct Entry {
    cuda::link::HostFunction function;
    Latch* returned;
  };

  void end_first() {
    queue_.front().returned->open();
    queue_.pop_front();
  }

  EventQueue& events_;
  Semaphore waiting_;
  std::deque<Entry> queue_;
  std::uint64_t started_ = 0;
  bool is_running_ = false;
  bool is_abandoned_ = false;
};

}  // namespace uvasim::runtime
