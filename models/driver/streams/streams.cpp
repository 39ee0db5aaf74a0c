#include "models/driver/streams/streams.hpp"

#include <utility>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {
namespace {

void add_if_any(Commands& commands, const CommandPtr& command) {
  if (command) commands.push_back(command);
}

}  // namespace

void Streams::Latest::add_to(Commands& commands) const {
  add_if_any(commands, ended);
  for (const auto& entry : by_stream) commands.push_back(entry.second);
}

Streams::Streams(const DriverPart& shared)
    : DriverPart(shared),
      room_(events_, settings_.queue_depth),
      devices_(hardware_.devices.size()),
      tasks_(events_) {}

std::uint64_t Streams::number_of(const StreamPtr& stream) {
  if (stream && stream->id == 0) stream->id = ++streams_seen_;
  return stream ? stream->id : 0;
}

CommandPtr Streams::enqueue(std::uint32_t thread, std::vector<DeviceId> devices, Queueing queueing,
                            Task<> work) {
  auto command = std::make_shared<Command>(events_);
  command->completion_latency = hardware_.own_time_or(settings_.completion_latency, devices,
                                                      &OwnCallSettings::completion_latency);
  Commands& earlier = queueing.after;
  if (Stream* stream = queueing.stream.get()) {
    number_of(queueing.stream);
    stream->latest_device = queueing.device.value_or(devices.front());
    add_if_any(earlier, std::exchange(stream->last, command));
  }
  for (const DeviceId device : devices) {
    DeviceStreams& streams = devices_[device];
    if (Latest* list = list_for(device, queueing)) list->by_stream[queueing.stream_id()] = command;
    if (!queueing.is_ordered_with(device)) continue;
    add_if_any(earlier, streams.last_default);
    if (!queueing.stream) {
      std::exchange(streams.since_default, {}).add_to(earlier);
      streams.last_default = command;
    }
  }
  observers_.notify(&Observer::on_queue, thread, command, devices, queueing);
  tasks_.spawn(run(command, std::move(devices), std::move(queueing), std::move(work)));
  return command;
}

Task<> Streams::run(CommandPtr command, std::vector<DeviceId> devices, Queueing queueing,
                    Task<> work) {
  const Time arrival = events_.now() + hardware_.own_time_or(settings_.submit_latency, devices,
                                                             &OwnCallSettings::submit_latency);
  for (const CommandPtr& each : queueing.after) co_await each->done.wait();
  co_await events_.until(arrival);
  co_await carry_out(command, work);
  room_.release();
  for (const DeviceId device : devices) {
    if (Latest* list = list_for(device, queueing)) retire(command, queueing.stream_id(), *list);
  }
}

Task<std::exception_ptr> Streams::carry_out(const CommandPtr& command, Task<>& work) const {
  command->start = events_.now();
  observers_.notify(&Observer::on_command_start, command);
  std::exception_ptr error;
  try {
    co_await work;
  } catch (const MachineFault& refusal) {
    command->fault = refusal.fault;
    error = std::current_exception();
  }
  command->end = events_.now();
  observers_.notify(&Observer::on_command_end, command);
  command->done.open();
  co_return error;
}

Streams::Latest* Streams::list_for(DeviceId device, const Queueing& queueing) {
  if (queueing.is_ordered_with(device)) {
    return queueing.stream ? &devices_[device].since_default : nullptr;
  }
  // A default stream has no number to keep it by.
  const bool is_counted = queueing.device.value_or(device) == device ||
                          queueing.to_others != Queueing::ToOthers::nothing;
  return is_counted && queueing.stream ? &devices_[device].unordered : nullptr;
}

void Streams::retire(const CommandPtr& command, std::uint64_t stream, Latest& latest) const {
  const auto last = latest.by_stream.find(stream);
  if (last == latest.by_stream.end() || last->second != command) return;
  latest.by_stream.erase(last);
  latest.ended = join(latest.ended, command);
}

CommandPtr Streams::join(const CommandPtr& first, const CommandPtr& second) const {
  if (!first || observers_.empty()) return second;
  auto both = std::make_shared<Command>(events_);
  both->done.open();
  observers_.notify(&Observer::on_join, both, first, second);
  return both;
}

Commands Streams::before_next(const Queueing& queueing, std::vector<DeviceId> devices) const {
  Commands earlier = queueing.after;
  if (queueing.stream) add_if_any(earlier, queueing.stream->last);
  add_device(devices, queueing.device);
  for (const DeviceId device : devices) {
    if (!queueing.is_ordered_with(device)) continue;
    add_if_any(earlier, devices_[device].last_default);
    if (!queueing.stream) devices_[device].since_default.add_to(earlier);
  }
  return earlier;
}

Commands Streams::last_of_device(DeviceId device) const {
  Commands last = before_next({.device = device});
  devices_[device].unordered.add_to(last);
  return last;
}

Commands Streams::last_of_all() const {
  Commands last;
  for (DeviceId device = 0; device < devices_.size(); ++device) {
    for (const CommandPtr& command : last_of_device(device)) last.push_back(command);
  }
  return last;
}

}  // namespace uvasim::driver
