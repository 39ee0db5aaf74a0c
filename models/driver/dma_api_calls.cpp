// Linux's DMA API, on parts of the host's buffers.

#include <fmt/format.h>

#include "models/driver/driver.hpp"
#include "models/driver/host_thread.hpp"

namespace uvasim::driver {
namespace {

// Linux's swiotlb has sets of 128 slots.
constexpr std::uint64_t bounce_slot_bytes = 2 * KiB;
constexpr std::uint64_t most_bounced_bytes = 128 * bounce_slot_bytes;

/// What the IOMMU maps at least. A huge page of the OS's is mapped in part.
std::uint64_t granule_of(const Allocation& allocation) {
  return allocation.page_size <= 64 * KiB ? allocation.page_size : base_page_size;
}

std::uint64_t span_of(const DmaMapping& mapping, const Allocation& allocation) {
  return round_up(mapping.lead + mapping.bytes, granule_of(allocation));
}

Extents frames_under(const DmaMapping& mapping, const Place& start) {
  const Allocation& allocation = *start.allocation;
  const std::uint64_t first = allocation.lead() + start.offset - mapping.lead;
  const std::uint64_t span = span_of(mapping, allocation);
  Extents frames;
  for (std::uint64_t done = 0; done < span;) {
    Extent run = allocation.frames.from(first + done).value();
    run.bytes = std::min(run.bytes, span - done);
    frames.add(std::exchange(done, done + run.bytes), run);
  }
  return frames;
}

Time time_of_tables(const DmaApiSettings& costs, const DmaMapping& mapping,
                    const Allocation& allocation) {
  const std::uint64_t span = span_of(mapping, allocation);
  const std::uint64_t entries =
      span / allocation.page_size + span % allocation.page_size / base_page_size;
  return costs.call_time + costs.page_time * static_cast<std::int64_t>(entries);
}

bool lies_below(const Extents& frames, std::uint64_t limit) {
  return std::ranges::all_of(frames, [limit](const auto& entry) {
    return entry.second.address.value + entry.second.bytes <= limit;
  });
}

}  // namespace

Task<> HostThread::map_for_dma(MappingRequest request) {
  const DeviceId device = request.device;
  const std::uint64_t bytes = request.bytes.value();
  const Place start =
      process_.planner.locate(request.start, bytes, "range", FaultKind::illegal_address);
  Allocation& allocation = *start.allocation;
  driver_.observers.notify(&Observer::on_mapping, start, request, false);
  if (allocation.is(MemoryKind::pageable) && process_.memory.grants().shares_tables(device))
    co_return;
  co_await anchor(start.allocation);
  if (!request.is_prepaid) co_await touch_pages(start, bytes, false);
  allocation_at(request.start, "map");

  DmaMapping mapping{bytes, request.direction.value_or(DmaDirection::both),
                     (allocation.lead() + start.offset) % granule_of(allocation)};
  mapping.on_bus = frames_under(mapping, start);
  const auto refuse = [&](std::string_view reason) {
    return MachineFault(
        FaultKind::out_of_memory, own_.name_of(device),
        fmt::format("cannot map {} of '{}': {}", format_bytes(bytes), allocation.name(), reason));
  };
  Time time = settings_.dma.direct_time;
  if (driver_.hardware.translates()) {
    const auto mapped = driver_.system.mapper(device).map_pages(
        thread_, mapping.on_bus, span_of(mapping, allocation), allocation.page_size,
        mapping.direction != DmaDirection::to_device);
    if (!mapped) throw refuse("the device has no addresses left");
    (mapping.on_bus = {}).add(0, mapped->iovas);
    time = time_of_tables(settings_.dma, mapping, allocation);
    if (!mapped->was_cached) time += settings_.dma.iova_time;
  } else if (!lies_below(mapping.on_bus,
                         driver_.hardware.devices[device]->common_settings.address_limit())) {
    if (bytes > most_bounced_bytes)
      throw refuse("it must bounce, and such a mapping has at most 256 KiB");
    mapping.bounce = std::make_shared<Borrowed>(
        process_.memory.borrow_bounce_slots(device, round_up(bytes, bounce_slot_bytes)));
    mapping.on_bus = mapping.bounce->start.allocation->frames;
    mapping.lead = 0;
  }
  const std::shared_ptr<Borrowed> bounce = mapping.bounce;
  for (auto [old, end] = allocation.mappings.equal_range({device, start.offset}); old != end;)
    old = old->second.is_active ? std::next(old) : allocation.mappings.erase(old);
  allocation.mappings.emplace(std::pair{device, start.offset}, std::move(mapping));
  allocation.longest_mapping = std::max(allocation.longest_mapping, bytes);
  driver_.system.count_mapping();
  if (request.is_prepaid) co_return;
  // In any direction, so that what the device does not write comes back unchanged.
  if (bounce) co_await copy_for_bounce(start, bounce->start, bytes);
  co_await spend(time, Limit::mapping);
}

Task<> HostThread::unmap_for_dma(MappingRequest request) {
  const Place start =
      process_.planner.locate(request.start, 1, "range", FaultKind::illegal_address);
  Allocation& allocation = *start.allocation;
  const bool is_shared =
      allocation.is(MemoryKind::pageable) && process_.memory.grants().shares_tables(request.device);
  const auto [first, end] = allocation.mappings.equal_range({request.device, start.offset});
  const auto is_meant = [&](const auto& entry) {
    const DmaMapping& mapping = entry.second;
    return mapping.is_active && request.bytes.value_or(mapping.bytes) == mapping.bytes &&
           request.direction.value_or(mapping.direction) == mapping.direction;
  };
  const auto entry = std::find_if(first, end, is_meant);
  if (entry == end && !is_shared) {
    const bool differs = first != end && first->second.is_active;
    throw MachineFault(
        FaultKind::illegal_address, own_.name_of(request.device),
        fmt::format("cannot unmap '{}' at offset {}: {}", allocation.name(), start.offset,
                    differs ? fmt::format("the mapping there has {} bytes, and the direction {}",
                                          first->second.bytes, name_of(first->second.direction))
                            : "no mapping for this device starts there"),
        request.start.address.value);
  }
  driver_.observers.notify(&Observer::on_mapping, start, request, true);
  if (entry != end) co_await end_mapping(start.allocation, entry);
}

Task<> HostThread::end_mapping(AllocationPtr allocation, Allocation::Mappings::iterator entry) {
  const auto [device, offset] = entry->first;
  const DmaMapping mapping = entry->second;
  entry->second.is_active = false;
  entry->second.bounce.reset();
  if (mapping.bounce && mapping.direction != DmaDirection::to_device) {
    const Place home{allocation, offset};
    co_await copy_for_bounce(mapping.bounce->start, home, mapping.bytes);
  }
  if (!driver_.hardware.translates()) {
    co_await spend(settings_.dma.direct_time, Limit::mapping);
    co_return;
  }
  co_await spend(time_of_tables(settings_.dma, mapping, *allocation), Limit::mapping);
  DmaMapper& mapper = driver_.system.mapper(device);
  Task<> change = unmap([&] { mapper.unmap_pages(thread_, mapping.on_bus.begin()->second); });
  co_await change;
}

Task<> HostThread::end_mappings(AllocationPtr allocation) {
  std::vector<Allocation::Mappings::key_type> starts;
  for (const auto& [start, mapping] : allocation->mappings) {
    if (mapping.is_active) starts.push_back(start);
  }
  for (const auto& start : starts) {
    const auto [first, end] = allocation->mappings.equal_range(start);
    const auto entry =
        std::find_if(first, end, [](const auto& each) { return each.second.is_active; });
    if (entry != end) co_await end_mapping(allocation, entry);
  }
}

Task<> HostThread::copy_for_bounce(Place from, Place to, std::uint64_t bytes) {
  const ScopeGuard scope = driver_.log.during(Activity::staging);
  const Time start = events_.now();
  Task<> copy = process_.copier.copy_by_cpu(core_, from, to, bytes);
  co_await copy;
  driver_.system.count_bounced(bytes);
  note_work(Activity::staging, start);
}

}  // namespace uvasim::driver
