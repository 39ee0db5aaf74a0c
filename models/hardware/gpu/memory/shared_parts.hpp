#pragma once

#include <functional>
#include <vector>

#include "models/hardware/gpu/memory/copy_merger.hpp"
#include "models/hardware/gpu/memory/desk.hpp"
#include "models/hardware/gpu/memory/gpu_mmu.hpp"
#include "models/hardware/gpu/memory/remote_atomics.hpp"
#include "models/hardware/gpu/settings/gpu_counters.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "models/hardware/memory/memory_system.hpp"
#include "sim/transport/pool.hpp"

namespace uvasim::gpu {

/// Converts between a GPU's cycles and the machine's time.
class GpuClock {
 public:
  explicit GpuClock(Frequency clock) : period_(1e12 / clock.hertz), rate_(clock.hertz / 1e12) {}

  Time time_of(Cycle cycle) const {
    return Time{static_cast<std::int64_t>(static_cast<double>(cycle) * period_) + 1};
  }
  /// The cycle in which `time` lies.
  Cycle cycle_at(Time time) const {
    return static_cast<Cycle>(static_cast<double>(time.count()) * rate_);
  }

 private:
  double period_;
  double rate_;
};

/// What the SMs of one GPU have in common.
struct SharedParts {
  Context context;
  const GpuSettings& settings;
  GpuClock clock;
  Extent own_memory;
  MemoryPort& memory;
  const MemorySystem& warmed;  // see MemorySystem::warm
  GpuMmu& mmu;
  RemotePort& remote;
  RemoteAtomics& remote_atomics;
  /// Tells the compute engine that a walk or another device has answered an SM.
  std::function<void()> wake;

  Desk desk;  // of the thread that runs the machine
  GpuCounters& counters = desk.counters;
  std::uint64_t unanswered_sectors = 0;  // asked of other nodes
  bool has_left_device = false;          // some line, since this was cleared
  CopyMerger copy_merger{};
  Pool<simt::MemoryAccess> kept_accesses;
  /// By SM: it has nothing to do before this cycle. Zero if that has to be found out anew.
  std::vector<Cycle> idle_until = std::vector<Cycle>(settings.sms);

  void stir(unsigned sm) {
    if (idle_until[sm] != 0) idle_until[sm] = 0;  // SMs that run side by side only read it
  }

  Cycle cycles(Latency latency) const { return latency.cycles(settings.clock); }
  Cycle now() const { return clock.cycle_at(context.events().now()); }
};

}  // namespace uvasim::gpu
