#include "models/driver/frames/dma_mapper.hpp"

#include <algorithm>
#include "models/driver/policies/page_mask.hpp"

namespace uvasim::driver {

DmaMapper::DmaMapper(const Context& driver, const DriverSettings& settings,
                     const Hardware& hardware, DeviceId device)
    : events_(driver.events()),
      settings_(settings),
      hardware_(hardware),
      id_(device),
      device_(*hardware.devices[device]),
      iommu_(hardware.iommu_of(device)),
      iovas_(std::min(device_.common_settings.address_limit(), first_bar_address)) {
  driver.add_statistic("invalidations", invalidations_,
                       "Commands to the IOMMU to forget something");
}

std::optional<std::uint64_t> DmaMapper::frame_limit() const {
  const std::uint64_t limit = device_.common_settings.address_limit();
  if (hardware_.translates() || limit >= hardware_.cpu.memory.usable_size) return std::nullopt;
  return limit;
}

bool DmaMapper::goes_through_iommu(const Allocation& allocation) const {
  return hardware_.translates() &&
         (allocation.has_host_frames || !hardware_.are_linked(id_, *allocation.owner()));
}

bool DmaMapper::can_address(const Allocation& allocation) const {
  const std::uint64_t limit = device_.common_settings.address_limit();
  const auto is_in_reach = [limit](const auto& entry) {
    return entry.second.address.value + entry.second.bytes <= limit;
  };
  return goes_through_iommu(allocation) || std::ranges::all_of(allocation.frames, is_in_reach);
}

std::optional<Extents> DmaMapper::map(const Allocation& allocation) {
  if (!can_address(allocation)) return std::nullopt;
  if (!goes_through_iommu(allocation)) return allocation.frames;

  const std::uint64_t alignment =
      std::max(hardware_.alignment_of(allocation), allocation.chunk_size());
  std::optional<std::uint64_t> iova = iovas_.take(allocation.mapped_bytes, alignment);
  if (!iova) {
    make_room();
    iova = iovas_.take(allocation.mapped_bytes, alignment);
  }
  if (!iova) return std::nullopt;
  for (const auto& [offset, frames] : allocation.frames) {
    domain().map({*iova + offset}, frames.address, frames.bytes, allocation.chunk_size());
  }
  Extents on_bus;
  on_bus.add(0, {{*iova}, allocation.mapped_bytes});
  return on_bus;
}

void DmaMapper::unmap(const Allocation& allocation, const Extents& on_bus) {
  if (goes_through_iommu(allocation)) unmap_pages(std::nullopt, on_bus.begin()->second);
}

std::optional<DmaMapper::Mapped> DmaMapper::map_pages(std::uint32_t core, const Extents& frames,
                                                      std::uint64_t bytes, std::uint64_t page_size,
                                                      bool is_writable) {
  const std::optional<std::uint64_t> cached = iovas_.take_cached(core, bytes);
  std::optional<std::uint64_t> iova = cached ? cached : iovas_.take_highest(bytes);
  if (!iova) {
    make_room();
    iova = iovas_.take_highest(bytes);
  }
  if (!iova) return std::nullopt;
  for (const auto& [offset, run] : frames)
    domain().map({*iova + offset}, run.address, run.bytes, page_size, is_writable);
  return Mapped{{{*iova}, bytes}, cached.has_value()};
}

void DmaMapper::unmap_pages(std::optional<std::uint32_t> core, Extent iovas) {
  domain().unmap({iovas.address.value}, iovas.bytes, true);
  if (iommu_.settings().invalidation == Invalidation::strict) {
    release({iovas, core});
    invalidate(iovas);
    has_invalidated_ = true;
    return;
  }
  stale_.push_back({iovas, core});
  if (++stale_of_core_[core] >= settings_.flush_entries) {
    flush();
    has_invalidated_ = true;
  } else if (stale_.size() == 1) {
    events_.after(settings_.flush_period, [this, flushes = flushes_] {
      if (flushes != flushes_) return;
      flush();
      iommu_.queue_invalidation();
    });
  }
}

// An IOVA that stays in a cache keeps its tables.
void DmaMapper::release(const Stale& unmapped) {
  const Extent iovas = unmapped.iovas;
  if (!unmapped.core || !IovaSpace::is_cached(iovas.bytes))
    domain().unmap({iovas.address.value}, iovas.bytes);
  unmapped.core ? iovas_.give_back(*unmapped.core, iovas) : iovas_.give_back(iovas);
}

void DmaMapper::make_room() {
  flush();
  iovas_.empty_caches();
}

std::optional<PhysicalAddress> DmaMapper::window_on(DeviceId peer) {
  const auto [window, is_new] = windows_.try_emplace(peer);
  if (!is_new) return window->second;
  const Device& owner = *hardware_.devices[peer];
  Allocation memory{.request = {.kind = MemoryKind::device, .device = peer},
                    .page_size = block_bytes,
                    .mapped_bytes = round_up(owner.memory.usable_size, block_bytes),
                    .has_host_frames = false};
  memory.frames.add(0, {owner.attachment.bar, memory.mapped_bytes});
  if (const auto on_bus = map(memory)) window->second = on_bus->begin()->second.address;
  return window->second;
}

void DmaMapper::forget_shared(Pasid pasid, const PageTable& table, VirtualAddress address,
                              std::uint64_t bytes) {
  iommu_.invalidate(table, address, bytes);
  device_.bus.atc().invalidate(pasid, address, bytes);
  ++invalidations_;
  has_invalidated_ = true;
}

Task<> DmaMapper::await_invalidations() {
  co_await events_.until(iommu_.queue_invalidation());
  if (!device_.attachment.uses_ats) co_return;
  std::uint64_t completion = 0;
  co_await hardware_.send(id_, Message::invalidation,
                          std::as_writable_bytes(std::span(&completion, 1)));
}

void DmaMapper::invalidate(Extent iovas) {
  const VirtualAddress start{iovas.address.value};
  iommu_.invalidate(domain(), start, iovas.bytes);
  device_.bus.atc().invalidate(std::nullopt, start, iovas.bytes);
  ++invalidations_;
}

// One command empties the whole domain.
void DmaMapper::flush() {
  if (stale_.empty()) return;
  for (const Stale& each : std::exchange(stale_, {})) release(each);
  stale_of_core_.clear();
  invalidate({{0}, first_bar_address});
  ++flushes_;
}

}  // namespace uvasim::driver
