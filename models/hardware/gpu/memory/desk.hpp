#pragma once

#include <array>

#include "models/hardware/gpu/memory/coalescer.hpp"
#include "models/hardware/gpu/memory/line_request.hpp"
#include "models/hardware/gpu/settings/gpu_counters.hpp"
#include "models/hardware/gpu/settings/warp_policy.hpp"
#include "sim/transport/calendar.hpp"

namespace uvasim::gpu {

struct TranslatedLine {
  PhysicalAddress address;
  Cycle ready = 0;
};

/// What an SM needs only while it runs. SMs that one host thread runs in turn share it, which keeps
/// it in the host's cache.
struct alignas(64) Desk {
  simt::MemoryAccess access;
  LineAccesses lines;
  simt::PerLane<TranslatedLine> translated;
  /// The warps that are due in each cycle of a window. It is empty between runs.
  std::array<WarpMask, Calendar<LineRequest>::max_cycles> wheel{};
  GpuCounters counters;

  /// Other SMs run meanwhile, so that it may change nothing but its own.
  bool is_beside_others = false;
  bool needs_solitude = false;  // it has come to an access that would
};

}  // namespace uvasim::gpu
