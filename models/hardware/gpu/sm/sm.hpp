#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "models/hardware/gpu/memory/load_store_unit.hpp"
#include "models/hardware/gpu/sm/bulk_engine.hpp"
#include "models/hardware/gpu/sm/resident_warp.hpp"
#include "models/hardware/gpu/sm/suspended_warps.hpp"

namespace uvasim::gpu {

/// A multiprocessor's resident blocks and warps, and what their events do. When a warp issues is
/// up to the WarpSchedulers, which own a warp from take_woken() until they are told that the warp
/// waits.
class Sm : private AccessListener {
 public:
  /// Called with the cycle at which a block has left.
  using OnVacancy = std::function<void(Cycle)>;

  Sm(SharedParts& shared, unsigned id, OnVacancy on_vacancy);

  bool is_empty() const { return used_slots_ == 0; }
  const SmResources& free_resources() const { return free_; }
  void admit(Grid& grid, Cycle start);
  /// Makes the grid's warps leave as soon as their accesses allow.
  void cancel(const Grid& grid);
  /// For a grid that is pausing, whose warps leave at the end of their runs.
  void pause(const Grid& grid);
  /// Tells the grid of its blocks' work so far.
  void survey(Grid& grid, Grid::Standing& standing);
  void add_blocks_of(const Grid& grid, std::vector<BlockSource*>& sources) const;

  /// Tells memory, the grids and their watchers what it has done, which until then is its own
  /// secret.
  void report() {
    lsu.commit_stores();
    if (!news_.empty() || !shown_.empty()) report_news();
  }

  ResidentWarp& warp(unsigned slot) { return warps_[slot]; }
  /// Between the load/store unit's foresee() and serve(), for the warp that may then go on.
  void approach(const LineRequest& request) {
    const AccessInFlight* access = lsu.access_of(request);
    if (access == nullptr) return;
    fetch_early(&warps_[access->warp], sizeof(ResidentWarp));
    fetch_early(access->score);
  }
  const ArrivalOrder& arrival_order() const { return arrival_order_; }
  /// The warps that are new, or whose wait may be over.
  WarpMask take_woken() {
    if (suspended_.has_sleepers()) [[unlikely]]
      woken_ |= suspended_.take_changed();
    return std::exchange(woken_, 0);
  }
  /// Before its warps run a window, and after.
  void begin_window(Cycle end);
  void run_engine(Cycle begin, Cycle end);
  /// When anything but a warp's issue is next to happen, or `never`.
  Cycle next_due() const;
  /// It may sit out only the windows before this cycle, even if nothing is due in the later ones.
  Cycle idle_limit() const;

  /// Whether the warp may start its next run. If not, it waits or has left.
  bool may_run(ResidentWarp& warp) {
    return (!warp.must_drain && !warp.block->grid->is_leaving()) || wait_before_run(warp);
  }
  /// For a Stop after which the warp cannot go on: it waits or leaves.
  void halt(ResidentWarp& warp, simt::Stop stop);
  void wait_for_memory(const ResidentWarp& warp) { waiting_for_memory_ |= warp_bit(warp.slot); }
  /// Carries out the event that ends the warp's run, and sets its `earliest`. Returns false if
  /// the warp waits, and must try the same event again when it is woken.
  bool perform_event(ResidentWarp& warp, const simt::TimingOp& op, Cycle cycle);

  LoadStoreUnit lsu;

 private:
  // sm.cpp
  bool wait_before_run(ResidentWarp& warp);
  void leave(ResidentWarp& warp);
  void report_news();
  void fail(Grid& grid, Fault fault);
  void retire(ResidentBlock& block);
  void collect_work(ResidentBlock& block);
  void check_for_deadlock(const ResidentBlock& block);
  void wake(WarpMask warps);

  // sm_events.cpp
  bool access_memory(ResidentWarp& warp, const simt::TimingOp& op, Cycle cycle);
  void pass_on_lsu();
  /// Keeps the access for another try: at `until`, or if that is `never` when another has ended.
  void hold(ResidentWarp& warp, const simt::MemoryAccess& access, Cycle until);
  void issue_access(ResidentWarp& warp, simt::MemoryAccess& access, const simt::TimingOp& op,
                    Cycle cycle);
  bool synchronize(ResidentWarp& warp, Cycle cycle);
  void fence(ResidentWarp& warp);
  void end_access(ResidentWarp& warp, AccessIndex index, const AccessInFlight& access,
                  const simt::MemoryAccess* kept);
  void on_access_done(AccessIndex index, const AccessInFlight& access,
                      const simt::MemoryAccess* kept) override;
  void on_remote_write(const AccessInFlight& access) override;
  void on_access_unparked(const AccessInFlight& access) override;
  void on_access_fault(unsigned slot, const simt::MemoryAccess& access, unsigned lane,
                       FaultKind kind, std::string_view reason) override;

  // sm_signals.cpp
  bool signal(ResidentWarp& warp, Cycle cycle);
  void start_product(ResidentWarp& warp, unsigned steps, Cycle cycle);

  BulkEngine bulk_;
  SharedParts& shared_;
  unsigned id_;
  OnVacancy on_vacancy_;
  Cycle barrier_latency_;
  Cycle barrier_interval_;
  Cycle l2_latency_;

  SmResources free_;
  std::vector<ResidentWarp> warps_;
  std::vector<ResidentBlock> blocks_;
  ArrivalOrder arrival_order_{};
  std::uint64_t arrivals_ = 0;
  std::uint64_t blocks_admitted_ = 0;
  std::uint64_t last_grid_ = 0;
  WarpMask used_slots_ = 0;
  WarpMask woken_ = 0;
  WarpMask waiting_for_memory_ = 0;
  WarpMask waiting_for_lsu_ = 0;
  Cycle barrier_unit_free_ = 0;
  std::vector<std::function<void()>> news_;
  Grid::Shown shown_;
  std::array<double, 16> tensor_free_{};  // by scheduler
  SuspendedWarps suspended_;
};

}  // namespace uvasim::gpu
