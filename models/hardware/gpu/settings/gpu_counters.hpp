#pragma once

#include <array>
#include <cstdint>

#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "sim/ptx/simt/timing_op.hpp"

namespace uvasim::gpu {

/// What all of a GPU's SMs count together.
struct GpuCounters {
  Counter kernels = 0;
  Counter blocks = 0;
  Counter warp_instructions = 0;
  Counter thread_instructions = 0;
  Counter global_load_sectors = 0;
  Counter global_store_sectors = 0;
  Counter shared_passes = 0;
  std::array<Counter, simt::op_class_count> issued{};
  HitCounters l1_cache;
  HitCounters l1_tlb;
  Counter memory_pipe_cycles = 0;
  Counter port_ticks = 0;  // whole, so that their sum is the same in any order
  static constexpr double ticks_per_cycle = 3 << 10;
  Counter barrier_arrivals = 0;
  Counter warpgroup_steps = 0;
  Counter bulk_copies = 0;
  Counter bulk_bytes = 0;
  Counter bulk_lines = 0;
  Counter peer_sectors = 0;
  Counter peer_turns = 0;
  std::uint64_t parked_accesses = 0;  // that wait for a walk now
  Users users{Flow::none};            // kernels, once there has been one

  /// Those issued, of all classes.
  Counter operations() const;
  /// What SMs have counted apart, while they ran side by side.
  void take_from(GpuCounters& apart);
  /// Registers the statistics, and the parts of the SMs that can be the bottleneck.
  void add_to(const Context& gpu, const GpuSettings& settings);
};

}  // namespace uvasim::gpu
