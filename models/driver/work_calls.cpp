#include <algorithm>
#include <set>
#include <utility>

#include "models/driver/driver.hpp"
#include "models/driver/host_thread.hpp"
#include "models/driver/launches/launch_limits.hpp"
#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/cpu/access_streams.hpp"

namespace uvasim::driver {
namespace {

Task<> keep_busy(Driver& driver, Activity activity, Time time) {
  if (time == Time::zero()) co_return;
  const ScopeGuard scope = driver.log.during(activity);
  co_await driver.context.events().sleep(time);
}

}  // namespace

Task<CommandPtr> HostThread::launch(LaunchRequest request, Queueing queueing) {
  const DeviceId device = request.device;
  gpu::KernelShape shape = check_launch(request, own_.gpu_settings(device), own_.name_of(device));
  if (request.module->image_bytes() > 0) co_await image_of(*request.module, device);
  if (request.kernel->uses_heap) co_await process_.launcher.add_heap(device);
  const std::vector<NamedRange> named = request.named;
  request.is_preloaded = queueing.is_prepaid;
  Task call = queue_kernel(device, named, std::move(queueing),
                           process_.launcher.run(std::move(request), std::move(shape)));
  co_return co_await call;
}

Task<CommandPtr> HostThread::launch(DeviceId device, std::shared_ptr<gpu::KernelSource> kernel,
                                    std::vector<NamedRange> named, Queueing queueing) {
  check_launch(kernel->shape(), own_.gpu_settings(device).sm, own_.name_of(device));
  Task call = queue_kernel(device, std::move(named), std::move(queueing),
                           process_.launcher.run(device, std::move(kernel)));
  co_return co_await call;
}

Task<CommandPtr> HostThread::queue_kernel(DeviceId gpu, std::vector<NamedRange> named,
                                          Queueing queueing, Task<> kernel) {
  if (!settings_.paging.prefetch_on_launch) named.clear();
  Commands prefetches;
  std::set<AllocationPtr> whole;
  for (const NamedRange& range : named) {
    const std::optional<Place> place = own_.find(range.start);
    if (!place || !place->allocation->is(MemoryKind::managed) ||
        (!range.bytes && !whole.insert(place->allocation).second))
      continue;
    const Pointer start = range.bytes ? range.start : Place{place->allocation}.pointer();
    const CommandPtr command =
        co_await prefetch(start, range.bytes.value_or(place->allocation->bytes()), gpu, queueing);
    if (command) prefetches.push_back(command);
  }
  Task call = enqueue(settings_.launch_time, {gpu}, std::move(queueing), std::move(kernel));
  const CommandPtr command = co_await call;
  command->preparations = std::move(prefetches);
  co_return command;
}

// As in CUDA, a little data goes with the command, and the host does not wait.
Task<> HostThread::carry_if_small(CopyPlan& plan) {
  const std::uint64_t span = plan.source_layout.span_of(plan.bytes);
  if (plan.way != CopyPlan::Way::staged_to_device || span > 64 * KiB || plan.is_through_stage ||
      !own_.is_gpu(plan.engine) || driver_.system.mapper(plan.engine).frame_limit()) {
    co_return;
  }
  plan.carried = std::make_shared<Borrowed>(own_.borrow({.name = "a command's data",
                                                         .bytes = span,
                                                         .kind = MemoryKind::pinned,
                                                         .is_internal = true}));
  const Time start = events_.now();
  co_await process_.copier.carry(core_, plan);
  note_work(Activity::staging, start);
}

Task<CommandPtr> HostThread::copy(CopyRequest request, Queueing queueing) {
  CopyPlan plan = process_.planner.plan(request);
  co_await carry_if_small(plan);
  std::vector<DeviceId> devices = plan.devices();
  const DeviceId in_streams_of = queueing.device.value_or(plan.engine);
  plan.source.allocation->copied_by.insert(in_streams_of);
  plan.target.allocation->copied_by.insert(in_streams_of);

  const auto host_is_free = std::make_shared<Latch>(events_);
  Task<> work = process_.copier.copy(plan, core_, host_is_free);
  Task call =
      plan.way == CopyPlan::Way::by_cpu
          ? do_on_host(std::move(devices), std::move(queueing), std::move(work))
          : enqueue(settings_.call_time, std::move(devices), std::move(queueing), std::move(work));
  CommandPtr command = co_await call;
  if (plan.occupies_host()) {
    const Time start = events_.now();
    co_await host_is_free->wait();
    note_work(Activity::staging, start);
  }
  co_return command;
}

Task<CommandPtr> HostThread::memset(MemsetRequest request, Queueing queueing) {
  const Place target =
      process_.planner.locate(request.target, request.layout.span_of(request.bytes), "target");
  const Side owner = target.allocation->owner();
  const Side device = owner ? owner : driver_.hardware.gpu_near(request.near);
  const bool is_by_cpu = !device || !target.allocation->is_reachable_by(*device);
  std::vector<DeviceId> devices;
  if (!is_by_cpu) devices.push_back(*device);
  add_device(devices, target.allocation->home());
  if (is_by_cpu) return do_on_host(std::move(devices), std::move(queueing), fill_by_cpu(request));
  if (queueing.device) target.allocation->copied_by.insert(*queueing.device);
  return enqueue(
      settings_.call_time, std::move(devices), std::move(queueing),
      process_.copier.fill(*device, {target, request.layout}, request.bytes, request.value));
}

Task<CommandPtr> HostThread::dma(DmaRequest request, Queueing queueing) {
  request.stream_number = process_.streams.number_of(queueing.stream) << 20 | own_.id();
  if (process_.traffic.must_bounce(request)) {
    return do_on_host({request.device}, std::move(queueing),
                      process_.traffic.run_bounced(request, core_));
  }
  return enqueue(settings_.call_time, {request.device}, std::move(queueing),
                 process_.traffic.run(request));
}

Task<CommandPtr> HostThread::use_flag(FlagRequest request, Queueing queueing) {
  Task<> work = process_.flags.use(request, core_);
  if (request.by)
    return enqueue(settings_.call_time, {*request.by}, std::move(queueing), std::move(work));
  Commands earlier = process_.streams.before_next(queueing);
  return do_after(std::move(earlier), std::move(queueing), std::move(work));
}

Task<> HostThread::idle_until(Time time) {
  const ScopeGuard scope = driver_.log.during(Activity::period);
  co_await events_.until(time);
}

Task<CommandPtr> HostThread::delay(DeviceId device, Time time, Queueing queueing) {
  return enqueue(settings_.call_time, {device}, std::move(queueing),
                 keep_busy(driver_, Activity::delay, time));
}

Task<> HostThread::opaque_work(Activity activity, Time time) {
  return keep_busy(driver_, activity, time);
}

Task<> HostThread::opaque_kernel(DeviceId gpu, std::function<std::string()> name, Time time) {
  if (!driver_.observers.empty())
    driver_.observers.notify(&Observer::on_opaque_kernel, gpu, name());
  co_await keep_busy(driver_, Activity::kernel, time);
}

Task<> HostThread::wait_for(Commands commands) {
  const Time start = events_.now();
  Time latency{};
  for (const CommandPtr& command : commands) {
    if (!command->done.is_open()) latency = std::max(latency, command->completion_latency);
    co_await command->done.wait();
  }
  if (latency > Time::zero()) co_await events_.sleep(latency);
  driver_.observers.notify(&Observer::on_host_wait, thread_, commands);
  note_work(Activity::waiting, start);
}

Task<> HostThread::execute(cpu::AccessStream& accesses) {
  const ScopeGuard scope = driver_.log.during(Activity::host_access);
  const auto watched = driver_.observers.watch(&Observer::watch_accesses, thread_, accesses);
  const Time start = events_.now();
  co_await core_.execute(process_.memory, *watched);
  note_work(Activity::host_access, start);
}

Task<> HostThread::pass_time(Time time) {
  const Time start = events_.now();
  co_await keep_busy(driver_, Activity::delay, time);
  note_work(Activity::delay, start);
}

void HostThread::note_work(Activity activity, Time start) const {
  if (start < events_.now()) {
    driver_.observers.notify(&Observer::on_host_work, thread_, activity, start);
  }
}

Task<> HostThread::spend(Time time, Limit limit) {
  if (credit_ != nullptr) {
    *credit_ += time;
    co_return;
  }
  const ScopeGuard scope = driver_.log.during(Activity::driver_call);
  const Time start = events_.now();
  co_await events_.sleep(time);
  driver_.pace.note_spent(limit, time);
  note_work(Activity::driver_call, start);
}

Task<CommandPtr> HostThread::enqueue(Time call_time, std::vector<DeviceId> devices,
                                     Queueing queueing, Task<> work) {
  const Time called = events_.now();
  co_await process_.streams.room();
  // With room in the queue, the call would have been made while the devices were still busy.
  const Limit limit = events_.now() > called ? Limit::queue_depth : Limit::calls;
  call_time = driver_.hardware.own_time_or(call_time, devices, &OwnCallSettings::call_time);
  if (!queueing.is_prepaid) co_await spend(call_time, limit);
  add_device(devices, queueing.device);
  co_return process_.streams.enqueue(thread_, std::move(devices), std::move(queueing),
                                     std::move(work));
}

// The thread waits for the stream and then does the work itself. A default stream that is no
// device's is all of theirs.
Task<CommandPtr> HostThread::do_on_host(std::vector<DeviceId> devices, Queueing queueing,
                                        Task<> work) {
  Commands earlier = process_.streams.before_next(queueing, std::move(devices));
  if (!queueing.stream && !queueing.device) {
    for (const CommandPtr& command : own_.all_work()) earlier.push_back(command);
  }
  return do_after(std::move(earlier), std::move(queueing), std::move(work));
}

Task<CommandPtr> HostThread::do_after(Commands earlier, Queueing queueing, Task<> work) {
  co_await wait_for(earlier);
  auto command = std::make_shared<Command>(events_);
  command->completion_latency = settings_.completion_latency;
  driver_.observers.notify(&Observer::on_queue, thread_, command, std::vector<DeviceId>(),
                           queueing);
  const std::exception_ptr error = co_await process_.streams.carry_out(command, work);
  if (error) std::rethrow_exception(error);
  co_return command;
}

Task<> HostThread::fill_by_cpu(MemsetRequest request) {
  const std::uint64_t row = std::min(request.bytes, request.layout.adjacent_from(0));
  const std::uint64_t lines = ceil_div(row, cpu::line_bytes);
  for (std::uint64_t done = 0; done < request.bytes; done += row) {
    cpu::PatternStream stores({request.target.address + request.layout.offset_of(done), row, lines,
                               cpu::line_bytes, request.value.byte_at(0)},
                              AddressPattern(lines, cpu::line_bytes));
    co_await execute(stores);
  }
}

}  // namespace uvasim::driver
