#pragma once

#include <array>
#include <memory>
#include <vector>

#include "models/hardware/gpu/sm/sm.hpp"

namespace uvasim::gpu {

/// An SM's schedulers, scoreboard and pipelines. No warp is ever polled: each is put down for the
/// cycle in which its next operation's operands will be ready.
class WarpSchedulers {
 public:
  /// The warps that are due in each cycle of a window. It is empty between runs, so SMs share it.
  using Wheel = std::array<WarpMask, Calendar<LineRequest>::max_cycles>;

  WarpSchedulers(SharedParts& shared, Sm& sm, Wheel& wheel);

  /// Takes up the warps that the SM has woken. Returns the first cycle in which any can issue,
  /// which may have passed, or `never`.
  Cycle settle();
  /// Issues what can be issued in the cycles [begin, end).
  void run(Cycle begin, Cycle end);

 private:
  struct Scheduler {
    WarpMask warps = 0;
    unsigned last = 0;
    std::array<Cycle, simt::op_class_count> pipe_free{};
  };

  void issue(Scheduler& scheduler, ResidentWarp& warp, Cycle cycle);
  void use_memory_pipe(ResidentWarp& warp, const simt::TimingOp& op, Cycle cycle);
  /// Puts the warp down for its next operation, unless it has to wait.
  void prepare(ResidentWarp& warp);
  bool start_run(ResidentWarp& warp);
  void put_down(unsigned slot, Cycle cycle);
  void prepare_woken();

  Sm& sm_;
  Wheel& wheel_;
  GpuCounters& counters_;
  std::unique_ptr<WarpPolicy> policy_;
  simt::OpTimings timing_;
  Cycle retry_latency_;
  std::vector<Scheduler> schedulers_;

  Cycle begin_ = 0;
  Cycle first_open_ = 0;  // the first cycle of the window that has not been started
  Cycle end_ = 0;
  WarpMask on_wheel_ = 0;
  WarpMask asleep_ = 0;  // due after the window
  Cycle first_due_ = never;
  std::array<Cycle, max_sm_warps> due_{};
};

}  // namespace uvasim::gpu
