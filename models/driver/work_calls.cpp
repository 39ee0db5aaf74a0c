#include <algorithm>
#include <utility>

#include "models/cpu/access_streams.hpp"
#include "models/driver/host_thread.hpp"
#include "models/driver/launches/launch_limits.hpp"

namespace uvasim::driver {
namespace {

std::vector<DeviceId> with_homes(std::vector<DeviceId> devices, const Homes& homes) {
  for (const Side home : homes) add_device(devices, home);
  return devices;
}

}  // namespace

void order_after(const Homes& homes, const Streams& streams, Queueing& queueing) {
  if (queueing.ignores_default) return;
  for (const Side home : homes) {
    if (!home) continue;
    const Commands earlier = streams.before_next(*home, queueing.stream);
    queueing.after.insert(queueing.after.end(), earlier.begin(), earlier.end());
  }
}

Task<CommandPtr> HostThread::launch(LaunchRequest request, Queueing queueing) {
  const DeviceId device = request.device;
  gpu::KernelShape shape =
      check_launch(request, driver_.hardware.kernels(device)->gpu_settings().sm,
                   driver_.hardware.name_of(device));
  const ptx::Module& module = *request.module;
  if (module.image_bytes() > 0 && !process_.launcher.has_image_of(module, device)) {
    co_await make_room(device, module.image_bytes());
    process_.launcher.image_of(module, device);
  }
  if (request.kernel->uses_heap && !process_.launcher.services(device).heap()) {
    co_await make_room(device, process_.launcher.services(device).heap_bytes);
    process_.launcher.add_heap(device);
  }
  for (const Pointer pointer : request.pointers) {
    const std::optional<Place> place = process_.memory.spaces().find(pointer);
    if (!place || !settings_.paging.prefetch_on_launch) continue;
    const Allocation& whole = *place->allocation;
    co_await prefetch({whole.owner(), whole.address}, whole.bytes(), device, queueing);
  }
  Task call = enqueue(settings_.launch_time, {device}, std::move(queueing),
                      process_.launcher.run(std::move(request), std::move(shape)));
  co_return co_await call;
}

Task<CommandPtr> HostThread::launch(DeviceId device, std::shared_ptr<gpu::KernelSource> kernel,
                                    Queueing queueing) {
  return enqueue(settings_.launch_time, {device}, std::move(queueing),
                 process_.launcher.run(device, std::move(kernel)));
}

Task<CommandPtr> HostThread::copy(CopyRequest request, Queueing queueing) {
  const CopyPlan plan = process_.planner.plan(request);
  const auto host_is_free = std::make_shared<Latch>(events_);
  Task<> work = process_.copier.copy(plan, core_, host_is_free);
  const bool is_by_cpu = plan.way == CopyPlan::Way::by_cpu;
  if (is_by_cpu) order_after(request.homes, process_.streams, queueing);
  Task call = is_by_cpu ? do_on_host(std::move(queueing), std::move(work))
                        : enqueue(settings_.call_time, with_homes(plan.devices(), request.homes),
                                  std::move(queueing), std::move(work));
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
  const Side device = owner             ? owner
                      : queueing.device ? queueing.device
                                        : driver_.hardware.first_gpu();
  if (!device || !target.allocation->is_reachable_by(*device)) {
    order_after(request.homes, process_.streams, queueing);
    return do_on_host(std::move(queueing), fill_by_cpu(request));
  }
  return enqueue(
      settings_.call_time, with_homes({*device}, request.homes), std::move(queueing),
      process_.copier.fill(*device, {target, request.layout}, request.bytes, request.value));
}

Task<CommandPtr> HostThread::dma(DmaRequest request, Queueing queueing) {
  if (process_.traffic.must_bounce(request)) {
    const Commands earlier = process_.streams.before_next(request.device, queueing.stream);
    queueing.after.insert(queueing.after.end(), earlier.begin(), earlier.end());
    return do_on_host(std::move(queueing), process_.traffic.run_bounced(request, core_));
  }
  return enqueue(settings_.call_time, {request.device}, std::move(queueing),
                 process_.traffic.run(request));
}

Task<CommandPtr> HostThread::use_flag(FlagRequest request, Queueing queueing) {
  Task<> work = process_.flags.use(request, core_);
  if (request.by)
    return enqueue(settings_.call_time, {*request.by}, std::move(queueing), std::move(work));
  Commands earlier = process_.streams.last_of_stream(queueing.stream);
  return do_after(std::move(earlier), std::move(queueing), std::move(work));
}

Task<> HostThread::idle_until(Time time) {
  const ActivityLog::Scope scope(driver_.log, Activity::period);
  co_await events_.until(time);
}

Task<CommandPtr> HostThread::delay(DeviceId device, Time time, Queueing queueing) {
  return enqueue(settings_.call_time, {device}, std::move(queueing), keep_busy(time));
}

Task<> HostThread::wait_for(Commands commands) {
  const Time start = events_.now();
  bool has_waited = false;
  for (const CommandPtr& command : commands) {
    has_waited = has_waited || !command->done.is_open();
    co_await command->done.wait();
  }
  if (has_waited) co_await events_.sleep(settings_.completion_latency);
  driver_.observers.notify(&Observer::on_host_wait, thread_, commands);
  note_work(Activity::waiting, start);
}

Task<> HostThread::execute(cpu::AccessStream& accesses) {
  const ActivityLog::Scope scope(driver_.log, Activity::host_access);
  const auto watched = driver_.observers.watch(&Observer::watch_accesses, thread_, accesses);
  const Time start = events_.now();
  co_await core_.execute(process_.memory, *watched);
  note_work(Activity::host_access, start);
}

// A store would change data that only the program knows, so the core loads.
Task<> HostThread::touch(VirtualAddress address, bool is_write) {
  const ActivityLog::Scope scope(driver_.log, Activity::host_access);
  const Time start = events_.now();
  cpu::PatternStream load({address, 1, 1, 1}, AddressPattern(1, 1, false, 0));
  co_await core_.execute(process_.memory, load);
  const auto is_writable = [&] {
    const std::optional<Translation> page = process_.memory.table().look_up(address);
    return page && page->writable;
  };
  while (is_write && !is_writable()) {
    co_await process_.memory.handle_page_fault(address, true);
  }
  note_work(Activity::host_access, start);
}

Task<> HostThread::pass_time(Time time) {
  const Time start = events_.now();
  co_await keep_busy(time);
  note_work(Activity::delay, start);
}

void HostThread::note_work(Activity activity, Time start) const {
  if (start < events_.now()) {
    driver_.observers.notify(&Observer::on_host_work, thread_, activity, start);
  }
}

Task<> HostThread::keep_busy(Time time) {
  if (time == Time::zero()) co_return;
  const ActivityLog::Scope scope(driver_.log, Activity::delay);
  co_await events_.sleep(time);
}

Task<> HostThread::spend(Time time) {
  const ActivityLog::Scope scope(driver_.log, Activity::driver_call);
  const Time start = events_.now();
  co_await events_.sleep(time);
  note_work(Activity::driver_call, start);
}

Task<CommandPtr> HostThread::enqueue(Time call_time, std::vector<DeviceId> devices,
                                     Queueing queueing, Task<> work) {
  co_await process_.streams.room();
  if (!queueing.is_prepaid) co_await spend(call_time);
  add_device(devices, queueing.device);
  co_return process_.streams.enqueue(thread_, std::move(devices), std::move(queueing),
                                     std::move(work));
}

// The thread waits for the stream and then does the work itself.
Task<CommandPtr> HostThread::do_on_host(Queueing queueing, Task<> work) {
  const Streams& streams = process_.streams;
  Commands earlier =
      queueing.stream.empty() ? streams.last_of_all() : streams.last_of_stream(queueing.stream);
  if (queueing.device && !queueing.ignores_default) {
    earlier = streams.before_next(*queueing.device, queueing.stream);
  }
  return do_after(std::move(earlier), std::move(queueing), std::move(work));
}

Task<CommandPtr> HostThread::do_after(Commands earlier, Queueing queueing, Task<> work) {
  earlier.insert(earlier.end(), queueing.after.begin(), queueing.after.end());
  co_await wait_for(earlier);

  auto command = std::make_shared<Command>(events_);
  driver_.observers.notify(&Observer::on_queue, thread_, command, std::vector<DeviceId>(),
                           queueing);
  command->start = events_.now();
  driver_.observers.notify(&Observer::on_command_start, command);
  co_await work;
  command->end = events_.now();
  driver_.observers.notify(&Observer::on_command_end, command);
  command->done.open();
  co_return command;
}

Task<> HostThread::fill_by_cpu(MemsetRequest request) {
  const std::uint64_t row = std::min(request.bytes, request.layout.adjacent_from(0));
  const std::uint64_t lines = ceil_div(row, cpu::line_bytes);
  for (std::uint64_t done = 0; done < request.bytes; done += row) {
    cpu::PatternStream stores({request.target.address + request.layout.offset_of(done), row, lines,
                               cpu::line_bytes, request.value},
                              AddressPattern(lines, cpu::line_bytes, false, 0));
    co_await execute(stores);
  }
}

}  // namespace uvasim::driver
