#pragma once

#include "sim/ptx/operations/instruction.hpp"

namespace uvasim::ptx {

/// Begins to describe a weak access to global memory, leaving its addresses and data to be set.
inline simt::MemoryAccess& begin_plain_access(const Context& context, simt::AccessKind kind,
                                              simt::LaneMask lanes, unsigned lane_bytes) {
  simt::MemoryAccess& access = *context.access;
  access.space = simt::Space::global;
  access.kind = kind;
  access.ordering = simt::Ordering::weak;
  access.scope = simt::Scope::gpu;
  access.bypasses_l1 = false;
  access.lane_bytes = static_cast<std::uint8_t>(lane_bytes);
  access.atomic = {};
  access.copies = {};
  access.lanes = lanes;
  return access;
}

}  // namespace uvasim::ptx
