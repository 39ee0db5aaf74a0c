#include "sim/transport/event_queue.hpp"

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

  Alarm(const sc_core::sc_module_name& name, Action action)
      : sc_module(name), action_(std::move(action)) {
    SC_METHOD(ring);
    sensitive << event_ << reminder_;
  }

  void ring_after(Time delay) { event_.notify(to_systemc(delay)); }
  /// Apart from the other, which would cancel it again and again, and fill the kernel's queue.
  void remind_after(Time delay) { reminder_.notify(to_systemc(delay)); }

 private:
  void ring() { action_(); }

  sc_core::sc_event event_;
  sc_core::sc_event reminder_;
  Action action_;
};

EventQueue::EventQueue()
    : alarm_(std::make_unique<Alarm>(sc_core::sc_gen_unique_name("uvasim_events"),
                                     [this] { dispatch(); })) {}
EventQueue::~EventQueue() = default;

Time EventQueue::kernel_time() { return from_systemc(sc_core::sc_time_stamp()); }

void EventQueue::at(Time time, Action action) {
  if (time > end_of_time) throw std::overflow_error("the run is longer than 50 simulated days");
  const auto index = actions_.take();
  actions_[index] = std::move(action);
  const Time delay = std::max(time - now(), Time::zero());
  if (delay == Time::zero()) {
    due_.push_back(index);
  } else {
    later_.push({time, added_++, index});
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
  now_ = kernel_time();
  dispatching_ = true;
  try {
    if (now_ >= next_sample_) next_sample_ = sampler_();
    while (!stopped_ && run_next()) {
      last_action_ = now_;
      if (++done_ % actions_per_heartbeat == 0) beat();
    }
  } catch (...) {
    fail(std::current_exception());  // SystemC would turn it into a report of its own
  }
  dispatching_ = false;
  sleep_until_next();
}

void EventQueue::sleep_until_next() {
  if (stopped_ || (later_.empty() && now_ - last_action_ >= longest_silence)) {
    halt_();
  } else if (!later_.empty()) {
    alarm_->ring_after(later_.top().time - now_);
  } else if (sc_core::sc_pending_activity()) {  // a clock would keep the kernel going for ever
    alarm_->remind_after(last_action_ + longest_silence - now_);
  }
}

bool EventQueue::run_next() {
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
