#include "models/driver/causes/host_pace.hpp"

#include <algorithm>

namespace uvasim::driver {

HostPace::HostPace(const EventQueue& events, const DriverSettings& settings)
    : events_(events), longest_issue_(std::max(settings.call_time, settings.launch_time)) {}

void HostPace::on_queue(std::uint32_t thread, const CommandPtr& command,
                        const std::vector<DeviceId>& /*devices*/, const Queueing& /*queueing*/) {
  command->calls_before = thread_at(thread).calls;
}

// A command starts when it arrives, or else in the instant in which the last before it ends.
void HostPace::on_command_start(const CommandPtr& command) {
  if (last_command_.end == events_.now()) command->calls_before = last_command_.calls;
}

void HostPace::on_command_end(const CommandPtr& command) {
  last_ = last_command_ = {events_.now(), command->calls_before};
}

void HostPace::on_host_wait(std::uint32_t thread, const Commands& commands) {
  const auto last =
      std::max_element(commands.begin(), commands.end(),
                       [](const CommandPtr& a, const CommandPtr& b) { return a->end < b->end; });
  if (last != commands.end()) thread_at(thread).awaited = (*last)->calls_before;
}

void HostPace::on_host_work(std::uint32_t thread, Activity activity, Time start) {
  Thread& own = thread_at(thread);
  if (activity == Activity::waiting) own.calls = own.awaited;
  if (activity == Activity::driver_call) {
    const Time length = events_.now() - start;
    own.calls += length;
    // Only the calls that allocate, pin, map or undo that take longer.
    (length > longest_issue_ ? mapping_ : issuing_) += length;
  }
  last_ = {events_.now(), own.calls};
}

void HostPace::start_anew() {
  forgotten_ = last_.calls;
  issuing_ = mapping_ = {};
}

std::vector<Cause> HostPace::causes_of(Time time) const {
  std::vector<Cause> causes;
  const auto add = [&](Limit limit, Time part, const char* description) {
    if (part == Time::zero()) return;
    const Time share = from_nanoseconds(to_nanoseconds(time) * to_nanoseconds(part) /
                                        to_nanoseconds(issuing_ + mapping_));
    causes.insert(!causes.empty() && share > causes.front().time ? causes.begin() : causes.end(),
                  {limit, {"driver"}, description, share, part});
  };
  add(Limit::calls, issuing_, "the host's time for each call");
  add(Limit::mapping, mapping_, "allocating, pinning and freeing memory");
  return causes;
}

HostPace::Thread& HostPace::thread_at(std::uint32_t index) {
  if (index >= threads_.size()) threads_.resize(index + 1);
  return threads_[index];
}

}  // namespace uvasim::driver
