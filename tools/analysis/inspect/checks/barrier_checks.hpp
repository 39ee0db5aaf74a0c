#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "tools/analysis/inspect/checks/access_checks.hpp"

namespace uvasim::inspect {

/// Follows the barriers of one block after another: tells their order, and finds those that only
/// some threads come to.
class BarrierChecks {
 public:
  BarrierChecks(CheckedLaunch& launch, BlockOrder& order, const AccessChecks& accesses,
                unsigned warps);

  void start(const ClusterPlace& place);
  void note_access(unsigned warp, simt::LaneMask lanes, std::uint32_t instruction) {
    if (!notes_.has_barriers()) return;
    for_each_bit(lanes, [&](unsigned lane) { warps_[warp].last_access[lane] = instruction; });
  }
  /// Before a warp that has stopped at a barrier or an exit synchronises, and then with the mask
  /// of the warps that this released.
  void arrive(unsigned index, const ptx::Warp& warp);
  void release(std::uint32_t released);

  void meet(ptx::Meeting meeting, unsigned warp, simt::LaneMask lanes, simt::LaneMask live,
            bool arrives);

 private:
  struct Warp {
    simt::PerLane<std::uint32_t> last_access;
    simt::LaneMask exited = 0;             // since the last barrier of the whole block
    std::optional<std::uint32_t> awaited;  // a barrier that counts its threads
  };

  void check_same_barrier(const Stamp& arrival);
  void check_absent(const Stamp& arrival);

  CheckedLaunch& launch_;
  KernelNotes& notes_;
  BlockOrder& order_;
  const AccessChecks& accesses_;
  std::vector<Warp> warps_;
  std::optional<Stamp> first_arrival_;        // at a barrier of the whole block
  std::map<std::uint32_t, Outlook> counted_;  // by number
  std::map<std::uint32_t, Outlook> warpgroups_;
  ClusterPlace place_;
};

}  // namespace uvasim::inspect
