#include "models/driver/allocation/call_costs.hpp"

#include "models/driver/frames/system_memory.hpp"
#include "models/driver/policies/page_mask.hpp"

namespace uvasim::driver {
namespace {

Time for_each(std::uint64_t unit, std::uint64_t bytes, Time time) {
  return time * static_cast<std::int64_t>(ceil_div(bytes, unit));
}

}  // namespace

// A small buffer in a frame that others have opened needs nothing of the kernel.
bool CallCosts::has_neighbours(const Allocation& allocation) const {
  return allocation.shares_frame &&
         system_.pool_of(allocation).parts_in(allocation.frames.begin()->second.address) > 1;
}

// What is lazy gets its frames, and has them zeroed, when it is first touched. A device's memory is
// cleared when it is freed.
CallCosts::Cost CallCosts::of_allocating(const Allocation& allocation) const {
  const bool is_lazy = allocation.is(MemoryKind::pageable) || allocation.is(MemoryKind::managed);
  if (is_lazy || has_neighbours(allocation)) return {settings_.call_time};
  const std::uint64_t bytes = allocation.mapped_bytes;
  Cost cost{.mapping = settings_.allocation_time +
                       for_each(allocation.page_size, bytes, settings_.page_time)};
  if (!allocation.has_host_frames) return cost;
  cost.mapping += for_each(base_page_size, bytes, settings_.pin_time) +
                  for_each(hardware_.cpu.settings.page_size, bytes,
                           settings_.page_fault_time + settings_.pinned_page_time);
  cost.zeroing = system_.zeroing_time(std::nullopt, bytes);
  return cost;
}

CallCosts::Cost CallCosts::of_freeing(const Allocation& allocation) const {
  if (has_neighbours(allocation)) return {settings_.call_time};
  const std::uint64_t bytes = allocation.mapped_bytes;
  if (!allocation.has_host_frames)
    return {.mapping = settings_.allocation_time,
            .zeroing = system_.zeroing_time(allocation.owner(), bytes)};
  if (allocation.is(MemoryKind::managed))
    return {.mapping = settings_.allocation_time +
                       for_each(block_bytes, bytes, settings_.page_release_time)};
  if (allocation.is(MemoryKind::pageable)) {
    Cost cost = allocation.registered_for.empty() ? Cost{settings_.call_time}
                                                  : of_unregistering(allocation);
    cost.mapping += time_to_release(allocation);
    return cost;
  }
  Cost cost = of_unregistering(allocation);
  cost.mapping += for_each(hardware_.cpu.settings.page_size, bytes,
                           settings_.page_release_time + settings_.pinned_page_time);
  return cost;
}

Time CallCosts::time_to_release(const Allocation& allocation) const {
  std::uint64_t bytes = 0;
  for (const auto& entry : allocation.frames) bytes += entry.second.bytes;
  return for_each(os_page_size(allocation, bytes), bytes, settings_.page_release_time);
}

std::uint64_t CallCosts::os_page_size(const Allocation& allocation, std::uint64_t bytes) const {
  const bool is_huge = hardware_.cpu.settings.process_table().promotion && bytes >= block_bytes;
  return std::max(allocation.page_size, is_huge ? block_bytes : 0);
}

CallCosts::Cost CallCosts::of_registering(const Allocation& allocation,
                                          std::uint64_t untouched) const {
  Cost cost = of_unregistering(allocation);
  cost.mapping +=
      for_each(allocation.page_size, allocation.mapped_bytes, settings_.page_time) +
      for_each(os_page_size(allocation, untouched), untouched, settings_.page_fault_time);
  cost.zeroing = system_.zeroing_time(std::nullopt, untouched);
  return cost;
}

CallCosts::Cost CallCosts::of_unregistering(const Allocation& allocation) const {
  return {.mapping = settings_.allocation_time +
                     (allocation.has_host_frames
                          ? for_each(base_page_size, allocation.mapped_bytes, settings_.pin_time)
                          : settings_.rdma_pin_time)};
}

CallCosts::Cost CallCosts::of_creating_frames(const Allocation& frames) const {
  if (frames.has_host_frames) return of_allocating(frames);
  const MappingSettings& times = settings_.mappings;
  return {.mapping = times.create_time +
                     for_each(block_bytes, frames.mapped_bytes, times.create_page_time)};
}

CallCosts::Cost CallCosts::of_releasing_frames(const Allocation& frames) const {
  Cost cost = of_freeing(frames);
  if (!frames.has_host_frames) cost.mapping = settings_.mappings.create_time;
  return cost;
}

CallCosts::Cost CallCosts::of_granting(std::uint64_t bytes) const {
  const MappingSettings& times = settings_.mappings;
  return {.mapping = times.access_time + for_each(block_bytes, bytes, times.access_page_time)};
}

CallCosts::Cost CallCosts::of_unmapping(std::uint64_t bytes) const {
  const MappingSettings& times = settings_.mappings;
  return {.mapping = times.unmap_time + for_each(block_bytes, bytes, times.unmap_page_time)};
}

CallCosts::Cost CallCosts::of_resizing_pool(DeviceId gpu, std::uint64_t bytes, bool grows) const {
  return {.mapping = for_each(pool_chunk_bytes, bytes, settings_.allocation_time),
          .zeroing = grows ? Time::zero() : system_.zeroing_time(gpu, bytes)};
}

}  // namespace uvasim::driver
