#include <fmt/format.h>

#include <utility>

#include "models/common/machine_fault.hpp"
#include "models/driver/host_thread.hpp"

namespace uvasim::driver {

Task<Pointer> HostThread::allocate(AllocationRequest request) {
  if (request.kind == MemoryKind::device) co_await make_room(request.device, request.bytes);
  const AllocationPtr allocation = process_.memory.allocate(request);
  const bool is_lazy = allocation->is(MemoryKind::pageable) || allocation->is(MemoryKind::managed);
  Time time = is_lazy ? settings_.call_time : mapping_time(*allocation);
  if (allocation->is(MemoryKind::pinned)) {
    time += settings_.zeroing_bandwidth.time_of(static_cast<double>(request.bytes));
  }
  co_await spend(time);
  co_return Pointer{allocation->owner(), allocation->address};
}

Task<> HostThread::make_room(DeviceId device, std::uint64_t bytes) {
  return driver_.pager.make_room(device, round_up(bytes, block_bytes));
}

Task<> HostThread::free(Pointer pointer) {
  const AllocationPtr allocation = allocation_at(pointer, "free");
  const bool is_plain = allocation->is(MemoryKind::pageable) && allocation->registered_for.empty();
  if (!is_plain) co_await wait_for_all_work();
  co_await spend(is_plain ? settings_.call_time : mapping_time(*allocation));
  co_await driver_.pager.release(*allocation);
  process_.memory.free(allocation_at(pointer, "free"));  // unless another thread came first
  co_await await_invalidations();
}

Task<Pointer> HostThread::allocate_from_pool(AllocationRequest request) {
  if (request.kind == MemoryKind::device) co_await make_room(request.device, request.bytes);
  const AllocationPtr allocation = process_.memory.allocate(request);
  co_await spend(settings_.call_time);
  co_return Pointer{allocation->owner(), allocation->address};
}

Task<CommandPtr> HostThread::free_in_stream(Pointer pointer, DeviceId device, Queueing queueing) {
  return enqueue(settings_.call_time, {device}, std::move(queueing),
                 release(allocation_at(pointer, "free")));
}

Task<> HostThread::release(AllocationPtr allocation) {
  co_await driver_.pager.release(*allocation);
  if (!allocation->is_freed) process_.memory.free(allocation);
}

Task<> HostThread::set_registered(Pointer pointer, Side device, bool registered) {
  const AllocationPtr allocation = allocation_at(pointer, registered ? "register" : "unregister");
  AccessGrants& grants = process_.memory.grants();
  std::vector<DeviceId> changing;
  for (DeviceId each = 0; each < driver_.hardware.devices.size(); ++each) {
    if (device.value_or(each) == each && grants.can_register(*allocation, each) &&
        allocation->registered_for.contains(each) != registered) {
      changing.push_back(each);
    }
  }
  if (changing.empty()) co_return;

  Time time = mapping_time(*allocation);
  if (allocation->owner()) time += settings_.rdma_pin_time;
  if (registered) {
    const std::uint64_t untouched = process_.memory.populate(*allocation);
    time += settings_.zeroing_bandwidth.time_of(static_cast<double>(untouched));
  } else {
    co_await wait_for_all_work();
  }
  co_await spend(time);
  for (const DeviceId each : changing) grants.set_registered(allocation, each, registered);
  co_await await_invalidations();
}

Task<> HostThread::set_peer_access(DeviceId device, DeviceId owner, bool enabled) {
  if (!enabled) co_await wait_for_all_work();
  co_await spend(settings_.allocation_time);
  process_.memory.grants().set_peer_access(device, owner, enabled);
  co_await await_invalidations();
}

Task<CommandPtr> HostThread::prefetch(Pointer start, std::uint64_t bytes, Side to,
                                      Queueing queueing) {
  const Place place = process_.planner.locate(start, bytes, "range", FaultKind::illegal_address);
  const Side device = to ? to : driver_.hardware.first_gpu();
  if (!place.allocation->is(MemoryKind::managed) || !device) co_return nullptr;
  Task call = enqueue(settings_.call_time, {*device}, std::move(queueing),
                      driver_.pager.prefetch(place, bytes, to));
  co_return co_await call;
}

Task<> HostThread::move_pages(Pointer pointer, std::optional<std::size_t> expander) {
  const std::optional<Place> place = process_.memory.spaces().find(pointer);
  if (!place || place->allocation->owner() || place->allocation->request.expander == expander)
    co_return;
  const AllocationPtr allocation = place->allocation;
  co_await wait_for_all_work();
  const Place start{allocation};
  if (allocation->is(MemoryKind::managed))
    co_await driver_.pager.prefetch(start, allocation->bytes(), std::nullopt);
  if (allocation->is_freed) co_return;

  process_.memory.populate(*allocation);
  const AllocationPtr twin = process_.memory.allocate_twin(*allocation, expander);
  for (DeviceId device = 0; device < driver_.hardware.devices.size(); ++device) {
    if (driver_.hardware.paging(device) == nullptr || !allocation->is_reachable_by(device) ||
        twin->is_reachable_by(device))
      continue;
    process_.memory.free(twin);
    throw MachineFault(
        FaultKind::out_of_memory, driver_.hardware.name_of(device),
        fmt::format("it has too few address_bits to follow '{}' there", allocation->name()));
  }
  const Place in_twin{twin, allocation->lead()};
  Task<> copy = process_.copier.copy_by_cpu(core_, start, in_twin, allocation->bytes());
  co_await copy;
  co_await spend(mapping_time(*allocation));

  // Other threads may have written since, or have work under way that still uses the old frames.
  for (;;) {
    const Commands work = process_.streams.last_of_all();
    if (are_done(work)) break;
    for (const CommandPtr& command : work) co_await command->done.wait();
  }
  if (!allocation->is_freed) {
    process_.memory.write(*twin, in_twin.offset, allocation->bytes(),
                          [&](std::uint64_t offset, std::span<std::byte> out) {
                            process_.memory.read(*allocation, offset - in_twin.offset, out);
                          });
  }
  co_await driver_.pager.release(*allocation);
  process_.memory.take_frames_of(twin, allocation);
  co_await await_invalidations();
}

Task<> HostThread::advise(Pointer start, std::uint64_t bytes, Advice advice) {
  const Place place = process_.planner.locate(start, bytes, "range", FaultKind::illegal_address);
  if (!place.allocation->is(MemoryKind::managed)) co_return;
  co_await spend(settings_.call_time);
  co_await driver_.pager.advise(place, bytes, advice);
}

Task<> HostThread::wait_for_all_work() { return wait_for(process_.streams.last_of_all()); }

Task<> HostThread::await_invalidations() {
  const ActivityLog::Scope scope(driver_.log, Activity::driver_call);
  for (DeviceId device = 0; device < driver_.hardware.devices.size(); ++device) {
    co_await driver_.system.mapper(device).await_invalidations();
  }
}

AllocationPtr HostThread::allocation_at(Pointer pointer, std::string_view call) {
  const AddressSpaces& spaces = process_.memory.spaces();
  if (const std::optional<Place> place = spaces.find(pointer)) return place->allocation;
  Fault fault{FaultKind::illegal_address, driver_.hardware.cpu.node_name, pointer.address.value,
              fmt::format("cannot {} {:#x}, which is not allocated", call, pointer.address.value)};
  spaces.explain(pointer.side, fault);
  throw MachineFault(fault);
}

Time HostThread::mapping_time(const Allocation& allocation) const {
  const std::uint64_t unit =
      allocation.is(MemoryKind::managed) ? block_bytes : allocation.page_size;
  return settings_.allocation_time +
         settings_.page_time * static_cast<std::int64_t>(ceil_div(allocation.mapped_bytes, unit));
}

}  // namespace uvasim::driver
