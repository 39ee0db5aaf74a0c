#include "models/driver/causes/host_pace.hpp"

#include <algorithm>

namespace uvasim::driver {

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
  const auto last = std::ranges::max_element(commands, {}, &Command::end);
  if (last != commands.end()) thread_at(thread).awaited = (*last)->calls_before;
}

void HostPace::on_host_work(std::uint32_t thread, Activity activity, Time start) {
  Thread& own = thread_at(thread);
  if (activity == Activity::waiting) own.calls = own.awaited;
  if (activity == Activity::driver_call) own.calls += events_.now() - start;
  last_ = {events_.now(), own.calls};
}

void HostPace::start_anew() {
  forgotten_ = last_.calls;
  spent_.clear();
}

std::vector<Cause> HostPace::causes_of(Time time) const {
  static const std::map<Limit, const char*> descriptions{
      {Limit::calls, "the host's time for each call"},
      {Limit::mapping, "allocating, pinning and freeing memory"},
      {Limit::zeroing, "zeroing fresh memory"},
      {Limit::invalidation, "the IOMMU's invalidations"},
      {Limit::queue_depth, "the depth of the driver's queue"}};
  Time all{};
  for (const auto& entry : spent_) all += entry.second;
  std::vector<Cause> causes;
  for (const auto& [limit, part] : spent_) {
    if (part == Time::zero()) continue;
    const Time share = from_nanoseconds(to_nanoseconds(time) * fraction_of(part, all));
    causes.push_back({limit, {"driver"}, descriptions.at(limit), share, part});
  }
  std::ranges::stable_sort(causes, std::greater(), &Cause::time);
  return causes;
}

HostPace::Thread& HostPace::thread_at(std::uint32_t index) {
  if (index >= threads_.size()) threads_.resize(index + 1);
  return threads_[index];
}

}  // namespace uvasim::driver
