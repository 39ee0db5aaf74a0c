#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/hardware/gpu/engines/block_dispatcher.hpp"
#include "models/hardware/gpu/engines/stuck_watch.hpp"
#include "models/hardware/gpu/engines/thread_trial.hpp"
#include "models/hardware/gpu/sampling/sampler.hpp"
#include "models/hardware/gpu/sm/warp_schedulers.hpp"
#include "sim/transport/task.hpp"

namespace uvasim::gpu {

/// Runs kernels on the SMs. Time passes in windows no longer than a round trip to L2: each SM runs
/// a whole window, and then the requests of all of them are served in time order.
class ComputeEngine : public sc_core::sc_module, private GridControl {
 public:
  ComputeEngine(const sc_core::sc_module_name& name, const Context& gpu,
                const GpuSettings& settings, MemorySystem& memory, GpuMmu& mmu, BusInterface& bus,
                DirectPort& direct, RecentUses& recent);

  /// Throws a MachineFault, with no device, if the kernel faults. One of its blocks must fit an SM.
  Task<> run(KernelSource& kernel, const PageTable& table, bool is_preloaded = false);

  void invalidate_tlbs(SpaceId space, VirtualAddress address, std::uint64_t bytes);
  /// For a progress line; empty while no kernel runs.
  std::string describe_progress() const;
  double share_done() const;

 private:
  struct Multiprocessor {
    std::unique_ptr<Sm> sm;  // both made with the first block, so that idle SMs cost nothing
    std::unique_ptr<WarpSchedulers> issue;
    Cycle due = 0;  // when it next has something to do, unless it has been stirred
    unsigned id = 0;
    bool is_active = false;
  };

  Multiprocessor& multiprocessor(unsigned id);
  void note_launching(Latency latency);
  void run_window_at(Cycle cycle);
  Cycle next_window_cycles() const;
  void run_window(Cycle begin);
  void stop_faulted_grids(Cycle now);
  void dispatch(Cycle begin, Cycle end);
  /// Returns when the SMs next have something to do.
  Cycle settle();
  void finish_grids();
  void note_waits();
  Cycle deadline_of(const Grid& grid) const;
  void begin_grid(Grid& grid, Cycle start);

  // sm_windows.cpp
  void run_sms(Cycle begin, Cycle end);
  bool allows_threads() const;
  void run_side_by_side(Cycle begin, Cycle end);

  // For a GridControl.
  Grid::Standing survey(Grid& grid) override;
  bool has_room_for(const Grid& grid) const override;
  std::size_t queued() const override;
  void pause(Grid& grid) override;
  void pass_turn(Grid& grid) override;
  void resume(Grid& grid) override;
  void look_after(Grid& grid, const std::function<std::vector<BlockSource*>()>& blocks) override;
  void check_limits(Grid& grid, Cycle now,
                    const std::function<std::vector<BlockSource*>()>& blocks);

  EventQueue& events_;
  Cycle window_cycles_;
  Users& node_users_;
  MemoryPort to_l2_;
  RemotePort remote_;
  RemoteAtomics atomics_;
  SharedParts shared_;
  Cycle watchdog_;
  std::vector<Multiprocessor> multiprocessors_;
  std::vector<Multiprocessor*> active_;
  std::vector<Multiprocessor*> due_;  // those of them that run the present window
  BlockDispatcher dispatcher_;
  std::deque<Desk> desks_;  // for SMs that run side by side
  ThreadTrial trial_;
  Calendar<LineRequest> calendar_;
  std::list<Grid> grids_;
  std::uint64_t grids_started_ = 0;
  Cycle simulated_until_ = 0;
  Cycle next_window_ = never;

  std::uint64_t windows_ = 0;
  Time launching_{};  // with no kernel on the SMs
  Time launching_until_{};
  WaitClock running_;
  ShareClock missing_;
  ShareClock full_;

  std::map<std::uint64_t, StuckWatch> stuck_watches_;  // by the id of a grid that has begun
  UntimedCores untimed_;
  Sampler sampler_;
  TaskGroup functional_runs_;
};

}  // namespace uvasim::gpu
