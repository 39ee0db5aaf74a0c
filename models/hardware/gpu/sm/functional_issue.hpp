#pragma once

#include "models/hardware/gpu/sm/issue_logic.hpp"
#include "models/hardware/gpu/sm/sm.hpp"

namespace uvasim::gpu {

/// Runs each warp as far as it can go, with no scoreboard or pipelines. Instructions take a nominal
/// time, so that a warp that spins lets others run. That time can be far too long, so the watchdog
/// goes by a warp's `least_time`: a cycle an instruction, its sleeps, and a part of its waits.
class FunctionalIssue final : public IssueLogic {
 public:
  static constexpr Cycle window_cycles = 1 << 14;

  explicit FunctionalIssue(Sm& sm) : sm_(sm) {}

  Cycle settle() override;
  void run(Cycle begin, Cycle end) override;

 private:
  /// Returns true if the warp has only run out of time.
  bool run_warp(ResidentWarp& warp, Cycle end);

  Sm& sm_;
  WarpMask runnable_ = 0;
};

}  // namespace uvasim::gpu
