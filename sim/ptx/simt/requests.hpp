#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "sim/ptx/simt/memory_access.hpp"

namespace uvasim::simt {

/// What a warp's access to global memory asks of one line.
struct Request {
  std::uint64_t address = 0;
  std::uint8_t bytes = 0;
  AccessKind kind = AccessKind::load;
  bool is_cached = false;  // L1 may serve it
  std::uint16_t sm = 0;
};

inline bool may_use_l1(const MemoryAccess& access) {
  return access.kind == AccessKind::load && access.ordering == Ordering::weak &&
         !access.bypasses_l1;
}

/// Calls `visit(address, bytes)` for the requests of neighbouring lanes. Loads ask for all from the
/// first sector that they want of a line to the last, and others for each run of adjacent bytes.
template <class Visit>
void for_each_request(const PerLane<std::uint64_t>& addresses, LaneMask lanes, unsigned lane_bytes,
                      bool is_load, Visit visit) {
  while (lanes != 0) {
    std::uint64_t first = addresses[std::countr_zero(lanes)];
    std::uint64_t end = first;
    const std::uint64_t line = first / 128;
    for (; lanes != 0; lanes &= lanes - 1) {
      const std::uint64_t next = addresses[std::countr_zero(lanes)];
      if (next / 128 != line || (!is_load && (next + lane_bytes < first || next > end))) break;
      first = std::min(first, next);
      end = std::max(end, next + lane_bytes);
    }
    if (is_load) {
      first -= first % 32;
      end += (32 - end % 32) % 32;
    }
    visit(first, static_cast<std::uint8_t>(end - first));
  }
}

}  // namespace uvasim::simt
