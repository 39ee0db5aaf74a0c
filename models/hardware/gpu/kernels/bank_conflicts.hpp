#pragma once

#include <cstdint>
#include <vector>

#include "sim/ptx/shared_observer.hpp"
#include "sim/ptx/simt/lanes.hpp"
#include "sim/ptx/simt/timing_op.hpp"

namespace uvasim::gpu {

inline constexpr unsigned bank_count = 32;
inline constexpr unsigned bank_bytes = 4;

/// How many passes over the banks an access takes. A pass serves at most 128 bytes of
/// adjacent lanes. Lanes that want the same word share a pass, unless they are atomic.
unsigned bank_passes(const simt::PerLane<std::uint32_t>& offsets, simt::LaneMask lanes,
                     unsigned lane_bytes, bool is_atomic);

/// Appends the passes of each OpClass::shared_memory among an instruction's operations.
void append_passes(const ptx::SharedAccess& access, simt::AtomicForm form,
                   std::vector<std::uint8_t>& passes);

}  // namespace uvasim::gpu
