#include "models/driver/frames/dma_mapper.hpp"

#include <algorithm>

namespace uvasim::driver {
namespace {

RangeAllocator iova_range_for(const DeviceSettings& device) {
  const std::uint64_t end = std::min(device.address_limit(), first_bar_address);
  const std::uint64_t start = end > 8 * GiB ? 4 * GiB : MiB;
  return {start, end - start};
}

}  // namespace

DmaMapper::DmaMapper(const Context& driver, const DriverSettings& settings,
                     const Hardware& hardware, DeviceId device)
    : events_(driver.events()),
      settings_(settings),
      hardware_(hardware),
      id_(device),
      device_(*hardware.devices[device]),
      iovas_(iova_range_for(device_.common_settings)) {
  driver.add_statistic("invalidations", invalidations_,
                       "Commands to the IOMMU to forget something");
}

std::optional<std::uint64_t> DmaMapper::frame_limit() const {
  const std::uint64_t limit = device_.common_settings.address_limit();
  if (hardware_.iommu.translates() || limit >= hardware_.cpu.memory.usable_size)
    return std::nullopt;
  return limit;
}

bool DmaMapper::goes_through_iommu(const Allocation& allocation) const {
  return hardware_.iommu.translates() &&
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

  const auto allocate = [&] {
    return iovas_.allocate(allocation.mapped_bytes, hardware_.alignment_of(allocation), next_iova_);
  };
  std::optional<std::uint64_t> iova = allocate();
  if (!iova) {
    flush();
    iova = allocate();
  }
  if (!iova) return std::nullopt;
  next_iova_ = *iova + allocation.mapped_bytes + base_page_size;  // so that an overrun faults
  for (const auto& [offset, frames] : allocation.frames) {
    hardware_.iommu.domain(device_.attachment.requester)
        .map({*iova + offset}, frames.address, frames.bytes, allocation.page_size);
  }
  Extents on_bus;
  on_bus.add(0, {{*iova}, allocation.mapped_bytes});
  return on_bus;
}

void DmaMapper::unmap(const Allocation& allocation, const Extents& on_bus) {
  if (!goes_through_iommu(allocation)) return;
  const Extent iovas = on_bus.begin()->second;
  hardware_.iommu.unmap(device_.attachment.requester, {iovas.address.value}, iovas.bytes);
  if (hardware_.iommu.settings().invalidation == Invalidation::strict) {
    invalidate(iovas);
    ++invalidations_;
    has_invalidated_ = true;
    return;
  }

  stale_.push_back(iovas);
  if (stale_.size() >= settings_.flush_entries) {
    flush();
    has_invalidated_ = true;
  } else if (stale_.size() == 1) {
    events_.after(settings_.flush_period, [this, flushes = flushes_] {
      if (flushes == flushes_) flush();
    });
  }
}

void DmaMapper::forget_shared(Pasid pasid, const PageTable& table, VirtualAddress address,
                              std::uint64_t bytes) {
  hardware_.iommu.invalidate(table, address, bytes);
  device_.bus.atc().invalidate(pasid, address, bytes);
  ++invalidations_;
  has_invalidated_ = true;
}

Task<> DmaMapper::await_invalidations() {
  const IommuSettings& iommu = hardware_.iommu.settings();
  co_await events_.sleep(iommu.invalidation_latency.time(iommu.clock));
  if (!device_.attachment.uses_ats) co_return;
  std::uint64_t completion = 0;
  co_await hardware_.send(id_, Message::invalidation,
                          std::as_writable_bytes(std::span(&completion, 1)));
}

void DmaMapper::invalidate(Extent iovas) {
  const VirtualAddress start{iovas.address.value};
  hardware_.iommu.invalidate(hardware_.iommu.domain(device_.attachment.requester), start,
                             iovas.bytes);
  device_.bus.atc().invalidate(std::nullopt, start, iovas.bytes);
  iovas_.release(start.value, iovas.bytes);
}

void DmaMapper::flush() {
  if (stale_.empty()) return;
  for (const Extent& iovas : stale_) invalidate(iovas);
  stale_.clear();
  ++flushes_;
  ++invalidations_;
}

}  // namespace uvasim::driver
