#pragma once

#include <coroutine>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <queue>
#include <vector>

#include "sim/base/units.hpp"
#include "sim/transport/pool.hpp"

namespace uvasim {

/// Everything that a machine will do later, behind one SystemC method. Actions for the same time
/// run in the order in which they were added.
///
/// It attaches to whatever SystemC kernel there is when it is made, and neither starts nor stops
/// that.
class EventQueue {
 public:
  using Action = std::function<void()>;

  EventQueue();
  ~EventQueue();
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;

  Time now() const { return dispatching_ ? now_ : kernel_time(); }

  /// A time that has passed means now.
  void at(Time time, Action action);
  void after(Time delay, Action action) { at(now() + delay, std::move(action)); }
  void soon(Action action) { at(Time::zero(), std::move(action)); }

  /// For coroutines: `co_await events.until(time)`.
  auto until(Time time) { return Sleep{this, time}; }
  auto sleep(Time delay) { return until(now() + delay); }

  /// Someone else's module may be silent for so long before it counts as stuck.
  static constexpr Time longest_silence = std::chrono::milliseconds{100};

  void stop() { stopped_ = true; }
  /// Stops, and keeps the error for rethrow().
  void fail(std::exception_ptr error);
  void rethrow();
  bool is_stopped() const { return stopped_; }
  /// `halt` is called after stop(), or when nothing is left to do and other modules have fallen
  /// silent.
  void set_halt(Action halt) { halt_ = std::move(halt); }

  /// For a simulation that is someone else's: it takes that kernel's resolution, keeps it going
  /// only while it has actions, and reports an error in SystemC's way.
  void be_guest() { is_guest_ = true; }

  /// `heartbeat` is called every few actions.
  void set_heartbeat(Action heartbeat) { heartbeat_ = std::move(heartbeat); }
  /// For an action that takes long.
  void beat() const {
    if (heartbeat_) heartbeat_();
  }
  /// `sampler` is called before the first action at or after the time that it last gave. It only
  /// looks, and keeps no run alive.
  void set_sampler(std::function<Time()> sampler) {
    sampler_ = std::move(sampler);
    next_sample_ = Time::zero();
  }

 private:
  class Alarm;

  struct Sleep {
    EventQueue* events;
    Time time;

    bool await_ready() const { return time <= events->now(); }
    void await_suspend(std::coroutine_handle<> sleeper) const {
      events->at(time, [sleeper] { sleeper.resume(); });
    }
    void await_resume() const {}
  };

  struct Entry {
    Time time;
    std::uint64_t order;
    Pool<Action>::Index action;

    bool operator>(const Entry& other) const {
      return time != other.time ? time > other.time : order > other.order;
    }
  };

  static Time kernel_time();
  void dispatch();
  void sleep_until_next();
  bool run_next(Time horizon);
  void report_error();

  std::unique_ptr<Alarm> alarm_;
  Pool<Action> actions_;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> later_;
  std::deque<Pool<Action>::Index> due_;
  Time now_{};
  std::uint64_t added_ = 0;
  std::uint64_t done_ = 0;
  Time last_action_{};
  bool dispatching_ = false;
  bool stopped_ = false;
  bool is_guest_ = false;
  std::exception_ptr error_;
  Action halt_ = [] {};
  Action heartbeat_;
  std::function<Time()> sampler_;
  Time next_sample_ = Time::max();
};

}  // namespace uvasim
