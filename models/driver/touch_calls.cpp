// The CPU's accesses of which only the page faults are simulated.

#include <algorithm>
#include <vector>

#include "models/driver/driver.hpp"
#include "models/driver/host_thread.hpp"
#include "models/hardware/cpu/access_streams.hpp"

namespace uvasim::driver {
namespace {

Task<> fault_in(cpu::Core& core, MemoryManager& memory, VirtualAddress address, bool is_write) {
  while (!allows(memory.table().look_up(address), is_write)) {
    co_await core.take_page_fault(memory, address, is_write);
  }
}

// A managed page may leave again at any time, so each is used as soon as it has come.
Task<> use_pages(cpu::Core& core, MemoryManager& memory, Place start, std::span<std::byte> data,
                 bool is_write) {
  while (!data.empty()) {
    const VirtualAddress address = start.on(std::nullopt);
    const auto page = data.first(std::min(data.size(), address.left_in(base_page_size)));
    co_await fault_in(core, memory, address, is_write);
    if (is_write) {
      memory.write(*start.allocation, start.offset, page);
    } else {
      memory.read(*start.allocation, start.offset, page);
    }
    start.offset += page.size();
    data = data.subspan(page.size());
  }
}

Task<> fault_in_all(cpu::Core& core, MemoryManager& memory, Place start, std::uint64_t bytes,
                    bool is_write) {
  const VirtualAddress end = start.on(std::nullopt) + bytes;
  const std::uint64_t page_size = start.allocation->page_size;
  for (VirtualAddress at = start.on(std::nullopt); at < end; at = at + at.left_in(page_size)) {
    co_await fault_in(core, memory, at, is_write);
  }
}

Task<> exchange_in_place(Driver& driver, Process& process, cpu::Core& core, InPlaceAccess access) {
  ScopeGuard turn;
  if (access.is_asynchronous) turn = co_await process.in_place_turn.hold();
  const ScopeGuard scope = driver.log.during(Activity::host_access);
  std::vector<std::byte> data;
  for (std::uint64_t done = 0, bytes = 0; done < access.bytes; done += bytes) {
    const Region rest = access.buffer + done;
    const Place start = rest.place();
    bytes = std::min({access.bytes - done, MiB, rest.adjacent()});
    driver.observers.notify(&Observer::on_host_pages, start, bytes, access.is_write);
    if (!access.exchange) {
      co_await fault_in_all(core, process.memory, start, bytes, access.is_write);
      continue;
    }
    data.resize(bytes);
    if (access.is_write) access.exchange(done, data);
    co_await use_pages(core, process.memory, start, data, access.is_write);
    if (!access.is_write) access.exchange(done, data);
  }
}

}  // namespace

// The program with one buffer would have made no call.
Task<CommandPtr> HostThread::access_in_place(InPlaceAccess access, Queueing queueing) {
  std::vector<DeviceId> devices;
  add_device(devices, access.buffer.start.allocation->home());
  const bool is_asynchronous = access.is_asynchronous;
  Task<> work = exchange_in_place(driver_, process_, core_, std::move(access));
  queueing.is_prepaid = true;
  return is_asynchronous ? enqueue({}, std::move(devices), std::move(queueing), std::move(work))
                         : do_on_host(std::move(devices), std::move(queueing), std::move(work));
}

// A store would change data that only the program knows, so the core loads.
Task<> HostThread::touch(VirtualAddress address, bool is_write) {
  const ScopeGuard scope = driver_.log.during(Activity::host_access);
  const Time start = events_.now();
  if (const std::optional<Place> place = own_.find({std::nullopt, address}))
    driver_.observers.notify(&Observer::on_host_pages, *place, 1, is_write);
  cpu::PatternStream load({address, 1, 1, 1}, AddressPattern(1, 1));
  co_await core_.execute(process_.memory, load);
  while (is_write && !own_.is_mapped(std::nullopt, address, true)) {
    co_await process_.memory.handle_page_fault(address, true);
  }
  note_work(Activity::host_access, start);
}

Task<> HostThread::touch_pages(Place start, std::uint64_t bytes, bool is_write) {
  const ScopeGuard scope = driver_.log.during(Activity::host_access);
  const Time began = events_.now();
  co_await fault_in_all(core_, process_.memory, start, bytes, is_write);
  note_work(Activity::host_access, began);
}

void HostThread::announce_touch(VirtualAddress address, bool is_write) const {
  driver_.observers.notify(&Observer::on_host_touch, thread_, address, is_write);
}

}  // namespace uvasim::driver
