// Virtual memory management: addresses, frames, mappings and rights, each by a call of its own.

#include "models/driver/driver.hpp"
#include "models/driver/host_thread.hpp"

namespace uvasim::driver {

Task<VirtualAddress> HostThread::reserve_addresses(std::uint64_t bytes, std::uint64_t alignment,
                                                   VirtualAddress wanted) {
  co_await spend(settings_.mappings.call_time);
  co_return process_.memory.spaces().reserve(bytes, alignment, wanted);
}

Task<> HostThread::free_addresses(VirtualAddress start, std::uint64_t bytes) {
  process_.memory.spaces().unreserve(start, bytes);
  return spend(settings_.mappings.call_time);
}

Task<AllocationPtr> HostThread::create_frames(std::string name, std::uint64_t bytes, Side side) {
  const AllocationRequest request{.name = std::move(name),
                                  .bytes = bytes,
                                  .kind = side ? MemoryKind::device : MemoryKind::pinned,
                                  .device = side.value_or(0),
                                  .is_only_frames = true};
  const AllocationPtr frames = co_await process_.memory.allocate(request);
  co_await pay(driver_.costs.of_creating_frames(*frames));
  co_return frames;
}

Task<> HostThread::release_frames(const HostProcess& maker, AllocationPtr frames) {
  co_await pay(driver_.costs.of_releasing_frames(*frames));
  maker.drop(frames);
}

Task<AllocationPtr> HostThread::map_frames(AllocationPtr frames, std::string name,
                                           std::optional<VirtualAddress> at) {
  const bool is_pageable = frames->is(MemoryKind::pageable);
  const AllocationRequest request{.name = std::move(name),
                                  .bytes = frames->bytes(),
                                  .kind = is_pageable ? MemoryKind::pinned : frames->request.kind,
                                  .device = frames->request.device,
                                  .page_size = frames->page_size,

                                  .stands_in = frames->request.stands_in,
                                  .is_uncounted = true,
                                  .view_of = AllocationRequest::View{frames, at}};
  const AllocationPtr view = process_.memory.add_view(request);
  const CallCosts::Cost cost = at ? CallCosts::Cost{settings_.mappings.call_time}
                                  : driver_.costs.of_granting(view->mapped_bytes);
  co_await pay(cost);
  co_return view;
}

Task<> HostThread::set_rights(std::vector<AllocationPtr> views, Side side, Right right) {
  std::uint64_t bytes = 0;
  for (const AllocationPtr& view : views) {
    bytes += view->mapped_bytes;
    const Commands users = side && right < view->right_of(side) ? own_.work_of(*side) : Commands();
    co_await wait_for(users);
  }
  co_await pay(driver_.costs.of_granting(bytes));
  Task<> change = unmap([&] {
    for (const AllocationPtr& view : views) process_.memory.grants().set_right(view, side, right);
  });
  co_await change;
}

Task<> HostThread::unmap_frames(std::vector<AllocationPtr> views) {
  std::uint64_t bytes = 0;
  for (const AllocationPtr& view : views) {
    bytes += view->mapped_bytes;
    const Commands users = own_.work_that_may_use(*view);
    co_await wait_for(users);
  }
  co_await pay(driver_.costs.of_unmapping(bytes));
  Task<> change = unmap([&] {
    for (const AllocationPtr& view : views) {
      if (!view->is_freed) process_.memory.free(view);
    }
  });
  co_await change;
}

}  // namespace uvasim::driver
