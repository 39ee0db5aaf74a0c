#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "models/driver/frames/dma_mapper.hpp"
#include "models/driver/frames/frame_pool.hpp"

namespace uvasim::driver {

/// What all processes draw on: frames, bus addresses, BARs and the bounce pool.
class SystemMemory {
 public:
  SystemMemory(const Context& driver, const DriverSettings& settings, const Hardware& hardware);

  FramePool& pool(Side side) { return side ? device_pools_[*side] : host_pool_; }
  FramePool& pool_of(const Allocation& allocation) {
    if (allocation.request.expander) return expander_pools_[*allocation.request.expander];
    return pool(allocation.has_host_frames ? std::nullopt : allocation.owner());
  }
  DmaMapper& mapper(DeviceId device) { return mappers_[device]; }
  /// Makes a change, and then waits for the invalidations that it, and it alone, has caused.
  Task<> unmapping(std::function<void()> change);
  /// Of fresh frames. An integrated GPU's are the host's.
  Time zeroing_time(Side side, std::uint64_t bytes) const;

  /// The least of the devices' frame limits.
  std::optional<std::uint64_t> lowest_frame_limit(bool gpus_only = false) const;

  /// A device's buffer is pinned in units of 64 KiB. Throws out_of_memory if its BAR is full.
  void pin(const Allocation& allocation);
  void unpin(const Allocation& allocation);
  /// From now on an uncounted allocation is among the pinned bytes.
  void count(Allocation& allocation);
  void restart_peak() { pinned_peak_ = pinned_now_; }

  /// Throws out_of_memory if the pool has run out; it never waits.
  void require_bounce_slots(DeviceId device, std::uint64_t bytes) const;
  void take_bounce_slots(std::uint64_t bytes) { bounce_in_use_ += bytes; }
  void give_back_bounce_slots(std::uint64_t bytes) { bounce_in_use_ -= bytes; }
  void count_mapping() { ++dma_mappings_; }
  void count_bounced(std::uint64_t bytes) { bounced_bytes_ += bytes; }

 private:
  const DriverSettings& settings_;
  const Hardware& hardware_;
  FramePlacement placement_;
  FramePool host_pool_;
  std::deque<FramePool> device_pools_;
  std::deque<FramePool> expander_pools_;
  std::deque<DmaMapper> mappers_;
  std::vector<std::uint64_t> bar_in_use_;
  std::uint64_t bounce_in_use_ = 0;
  std::uint64_t pinned_now_ = 0;
  Counter pinned_peak_ = 0;
  Counter bounced_bytes_ = 0;
  Counter dma_mappings_ = 0;
};

}  // namespace uvasim::driver
