#pragma once

#include <cstdint>
#include <optional>

#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::ptx {

struct SharedAccess {
  std::uint32_t instruction;
  const simt::PerLane<std::uint32_t>& offsets;  // zero in the lanes that take no part
  simt::LaneMask lanes;                         // may be empty
  unsigned lane_bytes;
  bool is_atomic;
  bool is_store;
  std::optional<unsigned> owner;  // the lane for which all of them act
};

/// Where threads synchronise without waiting as they arrive.
struct Meeting {
  enum Kind : std::uint8_t { mbarrier, cluster, warpgroup };

  Kind kind = mbarrier;
  std::uint32_t place = 0;  // an address in the cluster's shared memory, or a warpgroup's number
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
  /// Lanes arrive there, or else find that what they wait for is over.
  virtual void on_meeting(Meeting /*meeting*/, simt::LaneMask /*lanes*/, bool /*arrives*/) {}
};

}  // namespace uvasim::ptx
