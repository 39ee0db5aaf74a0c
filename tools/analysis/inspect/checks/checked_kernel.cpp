#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

#include "models/hardware/gpu/kernels/forwarding_sources.hpp"
#include "sim/base/units.hpp"
#include "sim/ptx/link/program.hpp"
#include "tools/analysis/inspect/checks/barrier_checks.hpp"
#include "tools/analysis/inspect/checks/pending_copies.hpp"

namespace uvasim::inspect {
namespace {

/// All that is known of the running block.
struct BlockChecks {
  CheckedLaunch& launch;
  unsigned warps;
  BlockOrder order{launch, warps};
  AccessChecks accesses{launch, order};
  BarrierChecks barriers{launch, order, accesses, warps};
  PendingCopies copies{launch, accesses};
};

Use use_of(simt::AccessKind kind) {
  if (kind == simt::AccessKind::load) return Use::read;
  return kind == simt::AccessKind::store ? Use::write : Use::atomic;
}

class CheckedWarp final : public gpu::ForwardingWarp, private ptx::SharedObserver {
 public:
  CheckedWarp(gpu::WarpSource& inner, unsigned index, BlockChecks& block)
      : ForwardingWarp(inner),
        warp_(*inner.interpreter()),
        code_(block.launch.launch.kernel->program->code),
        index_(index),
        block_(block) {
    inner.add_observer(*this);
  }

  gpu::TimedRun next_run() override {
    // Only now have the reads before the fence got their data.
    if (std::exchange(is_at_fence_, false)) {
      const ptx::Mode& mode = warp_.event().mode;
      block_.order.fence(index_, warp_.event_lanes(), mode.scope, mode.ordering);
    }
    const gpu::TimedRun run = ForwardingWarp::next_run();
    is_at_fence_ = run.stop == simt::Stop::fence && fence_scope();
    if (run.stop == simt::Stop::fault) note_fault();
    return run;
  }

  bool begin_access(simt::MemoryAccess& access) override {
    const bool is_generic = warp_.event().mode.space == ptx::StateSpace::generic;
    ptx::LaneValues generic;
    if (is_generic) generic = addresses_of_event(warp_);
    if (!ForwardingWarp::begin_access(access)) {
      note_fault();
      return false;
    }
    const simt::CopyGroups copies = access.copies;
    if (copies.joins || copies.commits || copies.waits) {
      block_.copies.follow(index_, warp_.event_lanes(), access);
    }
    if (access.kind == simt::AccessKind::prefetch) return true;

    check(describe(access, access.space, access.lanes));
    if (!is_generic) return true;

    // Its lanes may be in several spaces, of which it describes only one.
    simt::LaneMask shared = 0;
    for_each_bit(warp_.event_lanes() & ~access.lanes, [&](unsigned lane) {
      if (ptx::space_of_address(generic[lane]) == ptx::StateSpace::shared) shared |= 1U << lane;
    });
    check(describe(access, simt::Space::shared, shared));
    return true;
  }

  // Its part in shared memory comes to the observer.
  bool begin_bulk_access(simt::MemoryAccess& access) override {
    if (!ForwardingWarp::begin_bulk_access(access)) return false;
    if (access.space == simt::Space::global && access.kind != simt::AccessKind::prefetch &&
        !access.bulk.is_of_map)
      check(describe(access, access.space, access.lanes));
    return true;
  }

  void finish_access(const simt::MemoryAccess& access) override {
    ForwardingWarp::finish_access(access);
    block_.accesses.finish(describe(access, access.space, access.lanes));
  }

  std::uint32_t synchronize() override {
    block_.barriers.arrive(index_, warp_);
    const std::uint32_t released = ForwardingWarp::synchronize();
    block_.barriers.release(released);
    return released;
  }

 private:
  void on_shared_access(const ptx::SharedAccess& access) override {
    const ptx::Mode& mode = code_[access.instruction].mode;
    check_shared(access, mode.ordering, mode.scope, false);
  }
  void on_untimed_access(const ptx::SharedAccess& access) override {
    check_shared(access, access.is_atomic ? simt::Ordering::relaxed : simt::Ordering::weak,
                 simt::Scope::gpu, access.is_store && !access.owner);
  }
  void on_warp_barrier(simt::LaneMask lanes) override {
    block_.order.pass_warp_barrier(index_, lanes, warp_.live_lanes());
  }
  void on_meeting(ptx::Meeting meeting, simt::LaneMask lanes, bool arrives) override {
    block_.barriers.meet(meeting, index_, lanes, warp_.live_lanes(), arrives);
  }

  WarpAccess describe(const simt::MemoryAccess& access, simt::Space space,
                      simt::LaneMask lanes) const {
    return {index_,
            access.instruction,
            space,
            use_of(access.kind),
            access.ordering,
            access.scope,
            access.lane_bytes,
            lanes,
            access.addresses,
            access.copies.joins,
            access.bulk.copy != 0 ? std::optional<unsigned>(access.bulk.lane) : std::nullopt};
  }

  void check_shared(const ptx::SharedAccess& access, simt::Ordering ordering, simt::Scope scope,
                    bool is_copy) {
    ptx::LaneValues offsets;
    std::ranges::copy(access.offsets, offsets.begin());
    const Use use = access.is_atomic ? Use::atomic : access.is_store ? Use::write : Use::read;
    check({index_, access.instruction, simt::Space::shared, use, ordering, scope, access.lane_bytes,
           access.lanes, offsets, is_copy, access.owner});
  }

  void check(WarpAccess access) {
    if (access.lanes == 0 || access.space == simt::Space::constant) return;
    if (access.space == simt::Space::local) {
      if (warp_.paths().current().frame.depth == 0) block_.accesses.check_local(access);
      return;
    }
    block_.barriers.note_access(index_, access.lanes, access.instruction);
    if (access.space == simt::Space::shared && !access.is_copy)
      access.lanes = block_.copies.check(access);
    block_.accesses.begin(access);
    if (access.space == simt::Space::shared && access.use != Use::write)
      block_.accesses.finish(access);
  }

  /// The interpreter itself refuses what lies beyond the memories that it holds.
  void note_fault() {
    const ptx::WarpFault& fault = warp_.fault();
    if (fault.kind != FaultKind::illegal_address) return;
    const ptx::Effect effect = code_[fault.instruction].effect;
    if (!accesses_memory(effect)) return;
    const Stamp stamp =
        block_.accesses.stamp_of(index_ * simt::warp_size + fault.lane, fault.instruction,
                                 writes_memory(effect) ? Use::write : Use::read);
    block_.launch.run.findings.add(Problem::out_of_bounds, stamp, stamp, [&] {
      return fmt::format("{}\n  {}", fault.message, block_.launch.agent.describe(stamp));
    });
  }

  const ptx::Warp& warp_;
  const std::vector<ptx::Instruction>& code_;
  unsigned index_;
  BlockChecks& block_;
  bool is_at_fence_ = false;
};

class CheckedBlock final : public gpu::ForwardingBlock {
 public:
  CheckedBlock(std::unique_ptr<gpu::BlockSource> inner, const gpu::KernelShape& shape,
               CheckedLaunch& launch)
      : ForwardingBlock(std::move(inner)),
        checks_{launch, static_cast<unsigned>(ceil_div(shape.block_threads, simt::warp_size))} {
    wrap_warps(shape, [this](gpu::WarpSource& warp, unsigned index) {
      return std::make_unique<CheckedWarp>(warp, index, checks_);
    });
  }

  void start(std::uint64_t index, unsigned sm) override {
    ForwardingBlock::start(index, sm);
    const simt::Dim3 grid = checks_.launch.launch.grid;
    const simt::Dim3 place = interpreter()->block_index();
    checks_.order.start(checks_.launch.agent.first_group + place.x +
                        grid.x * (place.y + grid.y * place.z));
    const ClusterPlace in_cluster = checks_.launch.join_cluster(index);
    checks_.accesses.start(in_cluster);
    checks_.barriers.start(in_cluster);
    checks_.copies.start();
  }

 private:
  BlockChecks checks_;
};

}  // namespace

std::unique_ptr<gpu::KernelSource> check_kernel(CheckedLaunch launch, gpu::KernelSource& source) {
  return gpu::wrap_blocks(
      source, [shared = std::move(launch)](auto block, const gpu::KernelShape& shape) mutable {
        return std::make_unique<CheckedBlock>(std::move(block), shape, shared);
      });
}

}  // namespace uvasim::inspect
