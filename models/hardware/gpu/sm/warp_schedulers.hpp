#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "models/hardware/gpu/sm/sm.hpp"

namespace uvasim::gpu {

/// An SM's schedulers, scoreboard and pipelines. No warp is ever polled: each is put down for the
/// cycle in which its next operation's operands will be ready.
class WarpSchedulers {
 public:
  WarpSchedulers(SharedParts& shared, Sm& sm);

  /// Takes up the warps that the SM has woken. Returns the first cycle in which any can issue,
  /// which may have passed, or `never`.
  Cycle settle();
  /// Has the host fetch what run() will look at first, while another SM runs.
  void foresee() const;
  /// Issues what can be issued in the cycles [begin, end).
  /// Beside other SMs it stops short of an access that concerns them.
  void run(Cycle begin, Cycle end);
  /// Runs the rest of a window that has been stopped short, if it was.
  void go_on();

 private:
  struct Scheduler {
    WarpMask warps = 0;
    unsigned last = 0;
    std::array<Cycle, simt::op_class_count> pipe_free{};
  };

  /// A place within a window.
  struct Position {
    Cycle cycle = 0;
    Scheduler* scheduler = nullptr;
    WarpMask ready = 0;
  };

  void open_wheel(Cycle first, Cycle end);
  void run_from(Position start);
  void stop_short(Position position);
  /// False if it needs solitude.
  bool issue(Scheduler& scheduler, ResidentWarp& warp, Cycle cycle);
  void use_memory_pipe(ResidentWarp& warp, const simt::TimingOp& op, Cycle cycle);
  /// Puts the warp down for its next operation, unless it has to wait.
  void prepare(ResidentWarp& warp);
  /// The same for the operation after the one that it has issued, and quick in the usual case.
  void prepare_after_issue(ResidentWarp& warp);
  bool start_run(ResidentWarp& warp);
  void put_down(unsigned slot, Cycle cycle);
  void prepare_woken();

  Sm& sm_;
  Desk* desk_ = nullptr;  // during a run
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
  std::optional<Position> stopped_;
  Cycle stopped_end_ = 0;
  std::array<Cycle, max_sm_warps> due_{};
};

}  // namespace uvasim::gpu
