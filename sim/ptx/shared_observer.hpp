#pragma once

#include <cstdint>

#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::ptx {

struct SharedAccess {
  std::uint32_t instruction;
  const simt::PerLane<std::uint32_t>& offsets;  // zero in the lanes that take no part
  simt::LaneMask lanes;                         // may be empty
  unsigned lane_bytes;
  bool is_atomic;
  bool is_store;
};

/// Sees every instruction on the shared space that Warp::run carries out, in order.
class SharedObserver {
 public:
  virtual ~SharedObserver() = default;
  virtual void on_shared_access(const SharedAccess& access) = 0;

  /// What any other instruction does to shared memory, such as an asynchronous copy as it lands.
  virtual void on_untimed_access(const SharedAccess& /*access*/) {}
  /// These lanes have met at a bar.warp.sync.
  virtual void on_warp_barrier(simt::LaneMask /*lanes*/) {}
  /// A lane arrives at the mbarrier at `offset`, or else finds that its phase is complete.
  virtual void on_mbarrier(std::uint32_t /*offset*/, unsigned /*lane*/, bool /*arrives*/) {}
};

}  // namespace uvasim::ptx
