#include "models/driver/frames/system_memory.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim::driver {
namespace {

// As on Linux, low frames are kept for last.
constexpr std::uint64_t first_high_frame = 4 * GiB;
constexpr std::uint64_t rdma_pin_unit = 64 * KiB;

std::uint64_t pinned_size(const Allocation& allocation) {
  if (allocation.request.is_internal || allocation.request.is_uncounted) return 0;
  if (allocation.has_host_frames) return allocation.bytes();
  return round_up(allocation.lead() % rdma_pin_unit + allocation.bytes(), rdma_pin_unit);
}

}  // namespace

SystemMemory::SystemMemory(const Context& driver, const DriverSettings& settings,
                           const Hardware& hardware)
    : settings_(settings),
      hardware_(hardware),
      placement_{settings.fragmentation, hardware.promotes(), driver.seed()},
      host_pool_(hardware.cpu.node_name, hardware.cpu.memory, first_high_frame, placement_),
      bar_in_use_(hardware.devices.size()) {
  for (Device* device : hardware.devices) {
    device_pools_.emplace_back(device->node_name, device->memory, 0, placement_);
    mappers_.emplace_back(driver, settings, hardware, mappers_.size());
  }
  for (Expander* expander : hardware.expanders) {
    expander_pools_.emplace_back(expander->node_name, expander->memory, 0, placement_);
  }
  driver.add_statistic("pinned_bytes", pinned_peak_,
                       "The most that the workload's buffers had pinned or registered at once");
  driver.add_statistic("dma.mappings", dma_mappings_, "Made by the DMA API");
  driver.add_statistic("bounced_bytes", bounced_bytes_,
                       "Copied through low memory for a device that cannot address a buffer");
}

Task<> SystemMemory::unmapping(std::function<void()> change) {
  for (DmaMapper& each : mappers_) each.has_invalidated();
  change();
  std::vector<DmaMapper*> busy;
  for (DmaMapper& each : mappers_) {
    if (each.has_invalidated()) busy.push_back(&each);
  }
  for (DmaMapper* each : busy) co_await each->await_invalidations();
}

Time SystemMemory::zeroing_time(Side side, std::uint64_t bytes) const {
  const bool is_hosts = !side || hardware_.devices[*side]->is_integrated();
  return is_hosts ? settings_.zeroing_bandwidth.time_of(static_cast<double>(bytes))
                  : hardware_.devices[*side]->clear(bytes);
}

std::optional<std::uint64_t> SystemMemory::lowest_frame_limit(bool gpus_only) const {
  std::optional<std::uint64_t> lowest;
  for (DeviceId device = 0; device < mappers_.size(); ++device) {
    if (gpus_only && hardware_.paging(device) == nullptr) continue;
    if (const auto limit = mappers_[device].frame_limit())
      lowest = std::min(*limit, lowest.value_or(*limit));
  }
  return lowest;
}

void SystemMemory::pin(const Allocation& allocation) {
  const std::uint64_t bytes = pinned_size(allocation);
  if (!allocation.has_host_frames) {
    const Device& owner = *hardware_.devices[*allocation.owner()];
    std::uint64_t& in_use = bar_in_use_[*allocation.owner()];
    if (in_use + bytes > owner.common_settings.bar_size) {
      throw MachineFault(
          FaultKind::out_of_memory, owner.node_name,
          fmt::format("'{}' needs {} of the BAR, of which {} is in use ({}.bar.size is {})",
                      allocation.name(), format_bytes(bytes), format_bytes(in_use), owner.node_name,
                      format_bytes(owner.common_settings.bar_size)));
    }
    in_use += bytes;
  }
  pinned_now_ += bytes;
  pinned_peak_ = std::max(pinned_peak_, pinned_now_);
}

void SystemMemory::unpin(const Allocation& allocation) {
  const std::uint64_t bytes = pinned_size(allocation);
  if (!allocation.has_host_frames) bar_in_use_[*allocation.owner()] -= bytes;
  pinned_now_ -= bytes;
}

void SystemMemory::count(Allocation& allocation) {
  const bool is_pinned = allocation.is(MemoryKind::pinned) || !allocation.registered_for.empty();
  if (std::exchange(allocation.request.is_uncounted, false) && is_pinned) pin(allocation);
}

void SystemMemory::require_bounce_slots(DeviceId device, std::uint64_t bytes) const {
  if (bytes > settings_.bounce_size - bounce_in_use_) {
    throw MachineFault(
        FaultKind::out_of_memory, hardware_.name_of(device),
        fmt::format("it needs {} of the bounce pool, which has {} free (driver.bounce.size is {})",
                    format_bytes(bytes), format_bytes(settings_.bounce_size - bounce_in_use_),
                    format_bytes(settings_.bounce_size)));
  }
}

}  // namespace uvasim::driver
