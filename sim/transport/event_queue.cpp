#include "sim/transport/event_queue.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

#include "sim/transport/systemc.hpp"

namespace uvasim {
namespace {

constexpr std::uint64_t actions_per_heartbeat = 16;
// Leaves room to add delays without overflow.
constexpr Time end_of_time = std::chrono::hours{24 * 50};

}  // namespace

class EventQueue::Alarm : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Alarm);

  Alarm(const sc_core::sc_module_name& name, EventQueue& queue) : sc_module(name), queue_(queue) {
    SC_METHOD(ring);
    sensitive << event_ << reminder_;
  }

  void ring_after(Time delay) { event_.notify(to_systemc(delay)); }
  /// Apart from the other, which would cancel it again and again, and fill the kernel's queue.
  void remind_after(Time delay) { reminder_.notify(to_systemc(delay)); }

 private:
  void ring() { queue_.dispatch(); }

  // Asking for the resolution fixes it, so that waits until its owner has had every chance.
  void end_of_elaboration() override {
    if (!queue_.is_guest_) return;
    const double picoseconds = sc_core::sc_get_time_resolution().to_seconds() * 1e12;
    const auto whole = [](double ratio) {
      return static_cast<std::uint64_t>(std::max(std::round(ratio), 1.0));
    };
    time_scale = {whole(1 / picoseconds), whole(picoseconds)};
  }

  sc_core::sc_event event_;
  sc_core::sc_event reminder_;
  EventQueue& queue_;
};

EventQueue::EventQueue()
    : alarm_(std::make_unique<Alarm>(sc_core::sc_gen_unique_name("uvasim_events"), *this)) {}
EventQueue::~EventQueue() = default;

Time EventQueue::kernel_time() { return from_systemc(sc_core::sc_time_stamp()); }

void EventQueue::at(Time time, Action action) {
  if (time > end_of_time) throw std::overflow_error("the run is longer than 50 simulated days");
  const auto index = actions_.take();
  actions_[index] = std::move(action);
  const Time delay = std::max(time - now(), Time::zero());
  // Where ticks are coarse, actions from earlier in this one may be left.
  if (delay == Time::zero() && (dispatching_ || time_scale.picoseconds == 1)) {
    due_.push_back(index);
  } else {
    later_.push({now() + delay, added_++, index});
  }
  if (!dispatching_) alarm_->ring_after(delay);
}

void EventQueue::rethrow() {
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void EventQueue::fail(std::exception_ptr error) {
  if (!error_) error_ = std::move(error);
  stop();
  if (!dispatching_) alarm_->ring_after(Time::zero());  // in a process that is not ours
}

void EventQueue::dispatch() {
  const Time horizon = kernel_time();
  now_ = later_.empty() ? horizon : std::min(horizon, later_.top().time);
  dispatching_ = true;
  try {
    if (now_ >= next_sample_) next_sample_ = sampler_();
    while (!stopped_ && run_next(horizon)) {
      last_action_ = now_;
      if (++done_ % actions_per_heartbeat == 0) beat();
    }
  } catch (...) {
    fail(std::current_exception());  // SystemC would turn it into a report of its own
  }
  now_ = horizon;
  dispatching_ = false;
  sleep_until_next();
}

void EventQueue::report_error() {
  try {
    rethrow();
  } catch (const std::exception& error) {
    SC_REPORT_ERROR("uvasim", error.what());
  }
}

void EventQueue::sleep_until_next() {
  if (is_guest_ && (stopped_ || later_.empty())) {
    report_error();
  } else if (stopped_ || (later_.empty() && now_ - last_action_ >= longest_silence)) {
    halt_();
  } else if (!later_.empty()) {
    alarm_->ring_after(later_.top().time - now_);
  } else if (sc_core::sc_pending_activity()) {  // a clock would keep the kernel going for ever
    alarm_->remind_after(last_action_ + longest_silence - now_);
  }
}

// The actions within one tick run at its end, but each sees its own time.
bool EventQueue::run_next(Time horizon) {
  if (due_.empty() && !later_.empty() && later_.top().time <= horizon)
    now_ = std::max(now_, later_.top().time);
  Pool<Action>::Index index = 0;
  if (!later_.empty() && later_.top().time <= now_) {
    index = later_.top().action;
    later_.pop();
  } else if (!due_.empty()) {
    index = due_.front();
    due_.pop_front();
  } else {
    return false;
  }
  actions_[index]();
  actions_[index] = nullptr;
  actions_.give_back(index);
  return true;
}

}  // namespace uvasim
