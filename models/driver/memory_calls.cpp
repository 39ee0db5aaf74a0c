#include <fmt/format.h>

#include <utility>

#include "models/driver/driver.hpp"
#include "models/driver/host_thread.hpp"
#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {

namespace {

Task<> release(Pager& pager, MemoryManager& memory, AllocationPtr allocation) {
  Task<> releasing = pager.release(*allocation, [&] {
    if (!allocation->is_freed) memory.free(allocation);
  });
  co_await releasing;
}

}  // namespace

HostThread::HostThread(HostProcess process, std::uint32_t thread)
    : own_(std::move(process)),
      events_(own_.events()),
      settings_(own_.driver_->settings),
      driver_(*own_.driver_),
      process_(*own_.process_),
      thread_(thread),
      core_(driver_.hardware.cpu.cores[thread]) {}

Task<AllocationPtr> HostThread::allocate(AllocationRequest request, Charge charge) {
  const AllocationPtr allocation = co_await process_.memory.allocate(request);
  const bool is_pageable = allocation->is(MemoryKind::pageable);
  if (charge == Charge::none || (charge == Charge::pooled && is_pageable)) {
    process_.memory.populate(*allocation);
  }
  if (charge == Charge::full) co_await pay(driver_.costs.of_allocating(*allocation));
  if (charge == Charge::pooled) co_await spend(settings_.call_time);
  co_return allocation;
}

Task<> HostThread::pay(CallCosts::Cost cost) {
  if (cost.call > Time::zero()) co_await spend(cost.call);
  if (cost.mapping > Time::zero()) co_await spend(cost.mapping, Limit::mapping);
  if (cost.zeroing > Time::zero()) co_await spend(cost.zeroing, Limit::zeroing);
}

Task<> HostThread::free(Pointer pointer) {
  const AllocationPtr allocation = allocation_at(pointer, "free");
  const bool is_plain = allocation->is(MemoryKind::pageable) &&
                        allocation->registered_for.empty() &&
                        !driver_.pager.may_be_on_gpus(*allocation);
  const Commands users = is_plain ? Commands() : own_.work_that_may_use(*allocation);
  co_await wait_for(users);
  allocation_at(pointer, "free");  // unless another thread came first
  co_await end_mappings(allocation);
  co_await pay(driver_.costs.of_freeing(*allocation));
  allocation_at(pointer, "free");
  co_await release(driver_.pager, process_.memory, allocation);
}

Task<> HostThread::resize_pool(DeviceId gpu, std::uint64_t from_bytes, std::uint64_t to_bytes) {
  const auto [less, more] = std::minmax(from_bytes, to_bytes);
  return pay(driver_.costs.of_resizing_pool(gpu, more - less, to_bytes > from_bytes));
}

Task<> HostThread::set_shared(Pointer pointer, DeviceId device, bool is_shared) {
  const AllocationPtr allocation = allocation_at(pointer, "share");
  const Commands users = is_shared ? Commands() : own_.work_of(device);
  co_await wait_for(users);
  Task<> change =
      unmap([&] { process_.memory.grants().set_shared(allocation, device, is_shared); });
  co_await change;
}

Task<CommandPtr> HostThread::free_in_stream(Pointer pointer, Queueing queueing) {
  return enqueue(settings_.call_time, {}, std::move(queueing),
                 release(driver_.pager, process_.memory, allocation_at(pointer, "free")));
}

Task<AllocationPtr> HostThread::image_of(const ptx::Module& module, DeviceId gpu) {
  return process_.launcher.image_of(module, gpu);
}

Task<> HostThread::set_registered(Pointer pointer, Side device, bool registered) {
  const AllocationPtr allocation = allocation_at(pointer, registered ? "register" : "unregister");
  AccessGrants& grants = process_.memory.grants();
  std::vector<DeviceId> changing;
  for (DeviceId each = 0; each < own_.device_count(); ++each) {
    if (device.value_or(each) == each && grants.can_register(*allocation, each) &&
        allocation->registered_for.contains(each) != registered) {
      changing.push_back(each);
    }
  }
  if (changing.empty()) co_return;

  if (registered) {
    const std::uint64_t untouched = process_.memory.populate(*allocation);
    co_await process_.memory.anchor(allocation);
    co_await pay(driver_.costs.of_registering(*allocation, untouched));
  } else {
    const Commands users = own_.work_that_may_use(*allocation);
    co_await wait_for(users);
    co_await pay(driver_.costs.of_unregistering(*allocation));
  }
  Task<> change = unmap([&] {
    for (const DeviceId each : changing) grants.set_registered(allocation, each, registered);
  });
  co_await change;
}

Task<> HostThread::set_peer_access(DeviceId device, DeviceId owner, bool enabled) {
  const Commands users = enabled ? Commands() : own_.work_of(device);
  co_await wait_for(users);
  co_await spend(settings_.allocation_time, Limit::mapping);
  Task<> change = unmap([&] { process_.memory.grants().set_peer_access(device, owner, enabled); });
  co_await change;
}

Task<CommandPtr> HostThread::prefetch(Pointer start, std::uint64_t bytes, Side to,
                                      Queueing queueing) {
  const Place place = process_.planner.locate(start, bytes, "range", FaultKind::illegal_address);
  const Side device = to ? to : driver_.hardware.gpu_near(queueing.device);
  if (!place.allocation->paging || !device) co_return nullptr;
  Task call = enqueue(settings_.call_time, {*device}, std::move(queueing),
                      driver_.pager.prefetch(place, bytes, to));
  co_return co_await call;
}

Task<> HostThread::move_pages(Pointer pointer, std::optional<std::size_t> expander) {
  const std::optional<Place> place = own_.find(pointer);
  if (!place || place->allocation->owner() || place->allocation->request.expander == expander)
    co_return;
  const AllocationPtr allocation = place->allocation;
  const Commands users = own_.all_work();
  co_await wait_for(users);
  co_await end_mappings(allocation);
  const Place start{allocation};
  if (allocation->is(MemoryKind::managed))
    co_await driver_.pager.prefetch(start, allocation->bytes(), std::nullopt);
  if (allocation->is_freed) co_return;

  const std::uint64_t untouched = process_.memory.populate(*allocation);
  co_await process_.memory.anchor(allocation);
  if (allocation->is_freed) co_return;
  Borrowed borrowed = process_.memory.borrow_twin(*allocation, expander);
  const AllocationPtr twin = borrowed.start.allocation;
  for (DeviceId device = 0; device < own_.device_count(); ++device) {
    if (driver_.hardware.paging(device) == nullptr || !allocation->is_reachable_by(device) ||
        twin->is_reachable_by(device))
      continue;
    throw MachineFault(
        FaultKind::out_of_memory, own_.name_of(device),
        fmt::format("it has too few address_bits to follow '{}' there", allocation->name()));
  }
  const Place in_twin{twin, allocation->lead()};
  Task<> copy = process_.copier.copy_by_cpu(core_, start, in_twin, allocation->bytes());
  co_await copy;
  co_await pay(driver_.costs.of_registering(*allocation, untouched));

  // Other threads may have written since, or have work under way that still uses the old frames.
  for (;;) {
    const Commands work = own_.all_work();
    if (are_done(work)) break;
    for (const CommandPtr& command : work) co_await command->done.wait();
  }
  if (!allocation->is_freed) {
    process_.memory.write(*twin, in_twin.offset, allocation->bytes(),
                          [&](std::uint64_t offset, std::span<std::byte> out) {
                            process_.memory.read(*allocation, offset - in_twin.offset, out);
                          });
  }
  Task<> releasing = driver_.pager.release(*allocation, [&] {
    process_.memory.take_frames_of(twin, allocation);
    borrowed.loan.end();
  });
  co_await releasing;
}

Task<> HostThread::anchor(AllocationPtr allocation) {
  return process_.memory.anchor(std::move(allocation));
}

Task<> HostThread::advise(Pointer start, std::uint64_t bytes, Advice advice) {
  const Place place = process_.planner.locate(start, bytes, "range", FaultKind::illegal_address);
  if (!place.allocation->paging) co_return;
  co_await spend(settings_.call_time);
  co_await driver_.pager.advise(place, bytes, advice);
}

Task<> HostThread::unmap(std::function<void()> change) {
  const ScopeGuard scope = driver_.log.during(Activity::driver_call);
  const Time start = events_.now();
  co_await driver_.system.unmapping(change);
  driver_.pace.note_spent(Limit::invalidation, events_.now() - start);
  note_work(Activity::driver_call, start);
}

AllocationPtr HostThread::allocation_at(Pointer pointer, std::string_view call) {
  if (const std::optional<Place> place = own_.find(pointer)) return place->allocation;
  Fault fault{FaultKind::illegal_address, driver_.hardware.cpu.node_name, pointer.address.value,
              fmt::format("cannot {} {:#x}, which is not allocated", call, pointer.address.value)};
  own_.explain(pointer.side, fault);
  throw MachineFault(fault);
}

}  // namespace uvasim::driver
