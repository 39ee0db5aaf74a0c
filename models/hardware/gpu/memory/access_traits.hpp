#pragma once

#include <algorithm>
#include <bit>

#include "models/hardware/gpu/memory/coalescer.hpp"
#include "models/hardware/gpu/memory/line_request.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "sim/ptx/simt/requests.hpp"

namespace uvasim::gpu {

inline bool is_atomic(const simt::MemoryAccess& access) {
  return access.kind == simt::AccessKind::atomic || access.kind == simt::AccessKind::reduction;
}
inline bool is_strong(const simt::MemoryAccess& access) {
  return is_atomic(access) || access.ordering != simt::Ordering::weak;
}
inline unsigned bytes_of_lanes(const simt::MemoryAccess& access, simt::LaneMask lanes) {
  return static_cast<unsigned>(std::popcount(lanes)) * access.lane_bytes;
}
inline unsigned operand_bytes(const simt::MemoryAccess& atomic, simt::LaneMask lanes) {
  const bool compares = atomic.atomic.op == simt::AtomicOp::compare_and_swap;
  return bytes_of_lanes(atomic, lanes) * (compares ? 2 : 1);
}

/// Gives the request what a store of so many bytes needs.
inline void make_store(LineRequest& request, unsigned bytes) {
  request.bytes = static_cast<std::uint8_t>(std::min(bytes, line_bytes));
  request.type = bytes >= sector_count(request.sectors) * sector_bytes ? AccessType::write
                                                                       : AccessType::partial_write;
}

/// A mask of bytes takes a flit of its own.
inline unsigned flits_of_store(const LineRequest& store) {
  return sector_count(store.sectors) + (store.type == AccessType::partial_write ? 1 : 0);
}

inline simt::PerLane<std::uint32_t> offsets_of(const simt::MemoryAccess& access) {
  simt::PerLane<std::uint32_t> offsets;
  std::ranges::transform(access.addresses, offsets.begin(),
                         [](std::uint64_t address) { return static_cast<std::uint32_t>(address); });
  return offsets;
}

}  // namespace uvasim::gpu
