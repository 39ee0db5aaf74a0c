#include <fmt/format.h>

#include "models/driver/allocation/memory_manager.hpp"
#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {

Task<> MemoryManager::handle_page_fault(VirtualAddress address, bool is_write) {
  const std::optional<Place> place = spaces_.find({std::nullopt, address});
  if (!place || place->allocation->owner()) {
    Fault fault{
        FaultKind::host_segfault, hardware_.cpu.node_name, address.value,
        fmt::format("an access at {:#x}, but the CPU has no mapping for it", address.value)};
    spaces_.explain(std::nullopt, fault);
    throw MachineFault(fault);
  }
  Allocation& allocation = *place->allocation;
  co_await events_.sleep(settings_.page_fault_time);
  if (allocation.is(MemoryKind::managed)) {
    co_await pager_.serve_host_fault(tables_.pasid(), address, is_write);
    co_return;
  }

  const std::uint64_t offset = address.page_start(allocation.page_size) - allocation.first_page;
  if (allocation.is_freed || table().look_up(address)) co_return;  // another came first
  std::uint64_t added = allocation.page_size;
  if (const std::optional<Extent> kept = allocation.frames.from(offset)) {
    map_on_host(allocation, offset, {kept->address, added});
  } else if (const std::uint64_t promoted = promote(allocation, address); promoted > 0) {
    added = promoted;
  } else {
    add_frames(allocation, offset, added);
  }
  co_await events_.sleep(settings_.zeroing_bandwidth.time_of(static_cast<double>(added)));
}

// As with Linux's transparent huge pages, the first touch of 2 MiB maps all of it, if the OS finds
// a frame. Returns the bytes that it has mapped.
std::uint64_t MemoryManager::promote(Allocation& allocation, VirtualAddress address) {
  constexpr std::uint64_t size = PageTable::promoted_page_size;
  const VirtualAddress start = address.page_start(size);
  const std::uint64_t offset = start - allocation.first_page;
  if (!table().promotes() || allocation.page_size >= size || start < allocation.first_page ||
      offset + size > allocation.mapped_bytes)
    return 0;
  for (std::uint64_t page = 0; page < size; page += allocation.page_size) {
    if (allocation.frames.from(offset + page)) return 0;
  }
  const std::optional<Extent> frame = system_.pool_of(allocation).try_take_unbroken();
  if (!frame) return 0;
  allocation.frames.add(offset, *frame);
  map_on_host(allocation, offset, *frame);
  return size;
}

Task<> MemoryManager::serve_page_request(VirtualAddress address, std::function<void(bool)> answer) {
  const ScopeGuard scope = log_.during(Activity::faults);
  const ScopeGuard guard = co_await page_request_queue_.hold();
  co_await events_.sleep(settings_.page_request_time);
  bool is_there = true;
  try {
    if (!table().look_up(address)) co_await handle_page_fault(address, true);
  } catch (const MachineFault&) {
    is_there = false;
  }
  answer(is_there);
}

}  // namespace uvasim::driver
