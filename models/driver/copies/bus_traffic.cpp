#include "models/driver/copies/bus_traffic.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <limits>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {

bool BusTraffic::must_bounce(const DmaRequest& request) const {
  const std::optional<Place> start = memory_.spaces().find(request.start);
  if (!start || request.chases || !start->has_room_for(request.window)) return false;
  const Allocation& buffer = *start->allocation;
  return !buffer.owner() && !buffer.is_reachable_by(request.device) &&
         buffer.mapping_at(request.device, start->offset) == nullptr &&
         (buffer.is(MemoryKind::pinned) || buffer.registered_for.contains(request.device));
}

Task<> BusTraffic::run(DmaRequest request) {
  const ScopeGuard scope = log_.during(Activity::dma);
  if (!request.listed) observers_.notify(&Observer::on_dma, memory_.tables().pasid(), request);
  Device& device = *hardware_.devices[request.device];
  // The pointers that a device follows are in its own space.
  if (request.chases) {
    request.start = {request.device, memory_.spaces().address_for(request.device, request.start)};
  }
  const bool once_round = request.chases && request.count == 0;
  TrafficJob job{.locate = [&](VirtualAddress at) { return target_of(request, at); },
                 .start = request.start.address,
                 .offsets = {request.window / request.size, request.size, request.random_seed},
                 .chases = request.chases,
                 .ends_at_start = once_round,
                 .count = once_round ? request.window / sizeof(std::uint64_t) : request.count,
                 .size = request.size,
                 .outstanding = request.outstanding.value_or(device.bus.to_host().tags()),
                 .is_write = request.is_write,
                 .value = request.value,
                 .interval = request.interval,
                 .on_transfer = request.on_transfer};
  if (request.listed) job.listed = [&] { return next_listed(request); };
  Task<> traffic = device.traffic_engine(request.is_write, request.stream_number).run(job);
  try {
    co_await traffic;
  } catch (MachineFault& error) {
    const std::optional<Place> start = memory_.spaces().find(request.start);
    if (error.fault.device.empty() && start) {
      error.fault.message += fmt::format("; the device had it for '{}'", start->allocation->name());
    }
    error.fault.device = device.node_name;
    throw;
  }
}

Task<> BusTraffic::run_bounced(DmaRequest request, cpu::Core& core) {
  observers_.notify(&Observer::on_dma, memory_.tables().pasid(), request);
  const std::optional<Place> window = memory_.spaces().find(request.start);
  Borrowed bounce;
  if (window) {
    bounce = memory_.borrow_bounce_slots(request.device, request.window);
    request.start = {std::nullopt, bounce.start.on(std::nullopt)};
    Task<> copy_in = copier_.copy_by_cpu(core, *window, bounce.start, request.window);
    co_await copy_in;
    system_.count_bounced(request.window);
  }
  co_await run(request);
  if (!window || !request.is_write) co_return;
  Task<> copy_back = copier_.copy_by_cpu(core, bounce.start, *window, request.window);
  co_await copy_back;
}

TrafficJob::Transfer BusTraffic::next_listed(const DmaRequest& request) const {
  const TrafficJob::Transfer next = request.listed->next();
  if (!observers_.empty()) {
    const Pointer start = request.listed->find(next.address).pointer();
    observers_.notify(&Observer::on_dma, memory_.tables().pasid(),
                      DmaRequest{request.device, start, next.is_write, 0, next.size, 1, next.size});
  }
  return next;
}

// A page that migrates has no lasting bus address, so an engine asks its MMU, and may fault.
TrafficJob::Target BusTraffic::target_of(const DmaRequest& request, VirtualAddress address) const {
  Pointer pointer{request.start.side, address};
  std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  if (request.listed) {
    const Place listed = request.listed->find(address);
    pointer = listed.pointer();
    most = listed.allocation->bytes() - listed.offset;
  }
  const std::optional<Place> place = memory_.spaces().find(pointer);
  if (place && place->allocation->is_paged_for(request.device)) {
    return {{{pointer.address.value}, pointer.address.left_in(base_page_size)},
            &memory_.tables().of(request.device)};
  }
  const Extent extent = locate(request.device, pointer);
  return {{extent.address, std::min(extent.bytes, most)}};
}

Extent BusTraffic::locate(DeviceId device, Pointer pointer) const {
  const AddressSpaces& spaces = memory_.spaces();
  const std::optional<Place> place = spaces.find(pointer);
  // A device with a space of its own knows nothing of the CPU's address for what it has mapped.
  if (place && (pointer.side != device || place->on(device) == pointer.address)) {
    if (const auto extent = place->allocation->on_bus(device, place->offset)) return *extent;
  }
  Fault fault{hardware_.translates() ? FaultKind::iommu_fault : FaultKind::illegal_address,
              hardware_.name_of(device), pointer.address.value,
              fmt::format("a DMA transfer at {:#x}, which is not mapped for the device",
                          pointer.address.value)};
  spaces.explain(pointer.side, fault);
  if (place && place->allocation->is(MemoryKind::managed)) {
    fault.message += ", whose pages only a GPU can fault in";
  }
  throw MachineFault(fault);
}

}  // namespace uvasim::driver
