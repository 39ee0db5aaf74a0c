#include "models/hardware/gpu/sm/warp_schedulers.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace uvasim::gpu {

using simt::OpClass;

namespace {

/// Those of its next operation.
[[gnu::always_inline]] inline Cycle operands_ready(const ResidentWarp& warp) {
  const auto& reads = warp.next_op->reads;
  const Cycle* ready = warp.ready.data();
  return std::max(std::max(ready[reads[0]], ready[reads[1]]),
                  std::max(ready[reads[2]], ready[reads[3]]));
}

}  // namespace

WarpSchedulers::WarpSchedulers(SharedParts& shared, Sm& sm)
    : sm_(sm),
      policy_(WarpPolicies::make(shared.settings.sm.warp_policy)),
      timing_(shared.settings.op_timings()),
      retry_latency_(shared.cycles(shared.settings.sm.retry_latency)),
      schedulers_(shared.settings.sm.schedulers) {
  const SmSettings& settings = shared.settings.sm;
  for (unsigned slot = 0; slot < settings.max_warps; ++slot) {
    schedulers_[slot % settings.schedulers].warps |= warp_bit(slot);
  }
}

Cycle WarpSchedulers::settle() {
  prepare_woken();
  return asleep_ == 0 ? never : first_due_;
}

void WarpSchedulers::foresee() const {
  fetch_early(due_.data(), sizeof due_);
  fetch_early(schedulers_.data(), schedulers_.size() * sizeof(Scheduler));
  for_each_bit(asleep_, [this](unsigned slot) { fetch_early(&sm_.warp(slot), 128); });
}

void WarpSchedulers::run(Cycle begin, Cycle end) {
  if (settle() >= end) return;
  begin_ = begin;
  open_wheel(begin, end);
  run_from({begin - 1, schedulers_.data() + schedulers_.size()});
}

void WarpSchedulers::go_on() {
  if (!stopped_) return;
  const Position place = *std::exchange(stopped_, std::nullopt);
  open_wheel(place.cycle + 1, stopped_end_);
  issue(*place.scheduler, sm_.warp(place.scheduler->last), place.cycle);
  run_from({place.cycle, place.scheduler + 1, place.ready});
}

void WarpSchedulers::open_wheel(Cycle first, Cycle end) {
  desk_ = sm_.lsu.desk;
  first_open_ = first;
  end_ = end;
  first_due_ = never;
  for_each_bit(std::exchange(asleep_, 0), [this](unsigned slot) { put_down(slot, due_[slot]); });
  for_each_bit(on_wheel_, [this](unsigned slot) { sm_.warp(slot).warm(); });
}

void WarpSchedulers::run_from(Position start) {
  auto [cycle, scheduler, ready] = start;
  Scheduler* const first = schedulers_.data();
  Scheduler* const past_last = first + schedulers_.size();
  const Cycle end = end_;
  for (;; scheduler = first) {
    for (; ready != 0 && scheduler != past_last; ++scheduler) {
      const WarpMask own = ready & scheduler->warps;
      if (own == 0) continue;
      scheduler->last = (own & (own - 1)) == 0
                            ? static_cast<unsigned>(std::countr_zero(own))
                            : policy_->pick(own, scheduler->last, sm_.arrival_order());
      ready &= ~warp_bit(scheduler->last);
      if (!issue(*scheduler, sm_.warp(scheduler->last), cycle)) [[unlikely]]
        return stop_short({cycle, scheduler, ready});
    }
    if (++cycle >= end || (ready | on_wheel_) == 0) break;
    const WarpMask due = std::exchange(desk_->wheel[static_cast<std::size_t>(cycle - begin_)], 0);
    on_wheel_ &= ~due;
    ready |= due;
    if (ready != 0) first_open_ = cycle + 1;
  }
  end_ = 0;
  for_each_bit(ready, [&](unsigned slot) { put_down(slot, end); });
}

void WarpSchedulers::stop_short(Position position) {
  stopped_ = position;
  stopped_end_ = std::exchange(end_, 0);
  for (Cycle cycle = position.cycle + 1; on_wheel_ != 0; ++cycle) {
    const WarpMask due = std::exchange(desk_->wheel[static_cast<std::size_t>(cycle - begin_)], 0);
    on_wheel_ &= ~due;
    for_each_bit(due, [&](unsigned slot) { put_down(slot, cycle); });
  }
}

// An operation that finds its pipeline busy queues for it, and its warp waits with it.
[[gnu::always_inline]] inline bool WarpSchedulers::issue(Scheduler& scheduler, ResidentWarp& warp,
                                                         Cycle cycle) {
  if (warp.end_wait != nullptr) [[unlikely]] {
    warp.end_wait[warp.next_op - warp.end_op] += cycle - std::exchange(warp.last_issue, cycle);
  }
  const simt::TimingOp& op = *warp.next_op;
  const auto op_class = static_cast<std::size_t>(op.op_class);

  if (op.op_class == OpClass::event) {
    if (sm_.perform_event(warp, op, cycle)) {
      ++desk_->counters.issued[op_class];
      ++warp.next_op;
      prepare(warp);
    }
    prepare_woken();
    return !std::exchange(desk_->needs_solitude, false);
  }

  if (op.op_class == OpClass::shared_memory || op.op_class == OpClass::shuffle) {
    use_memory_pipe(warp, op, cycle);
  } else {
    constexpr auto multiplier = static_cast<std::size_t>(OpClass::integer_multiply);
    const simt::OpTiming& timing = timing_[op_class];
    Cycle* free = &scheduler.pipe_free[timing.pipe];
    if (op.op_class == OpClass::add && scheduler.pipe_free[multiplier] <= *free &&
        timing_[multiplier].interval <= timing.interval) {
      free = &scheduler.pipe_free[multiplier];
    }
    const Cycle start = std::max(cycle, *free);
    *free = start + timing.interval;
    warp.ready[op.write] = start + timing.latency;
    warp.earliest = start + timing.hold;
  }
  ++desk_->counters.issued[op_class];
  prepare_after_issue(warp);
  return true;
}

inline void WarpSchedulers::use_memory_pipe(ResidentWarp& warp, const simt::TimingOp& op,
                                            Cycle cycle) {
  MemoryPipe& pipe = sm_.lsu.pipe;
  Cycle next = cycle + 1;
  if (op.op_class == OpClass::shuffle) {
    warp.ready[op.write] =
        pipe.occupy(cycle, 1) + timing_[static_cast<std::size_t>(OpClass::shuffle)].latency;
  } else if (op.form == simt::AtomicForm::retried) {
    const unsigned rounds = *warp.passes++;
    warp.ready[op.write] = next = pipe.occupy(cycle, rounds) + rounds * retry_latency_;
  } else {
    warp.ready[op.write] = pipe.access_shared(cycle, *warp.passes++);
  }
  warp.earliest = std::max(next, pipe.accepts_from());
}

[[gnu::always_inline]] inline void WarpSchedulers::prepare_after_issue(ResidentWarp& warp) {
  if (++warp.next_op != warp.end_op && warp.next_op->op_class != OpClass::join) {
    const Cycle operands = operands_ready(warp);
    if (operands < never) return put_down(warp.slot, std::max(operands, warp.earliest));
  }
  prepare(warp);
}

void WarpSchedulers::prepare(ResidentWarp& warp) {
  for (;; ++warp.next_op) {
    if (warp.next_op == warp.end_op && !start_run(warp)) return;
    const simt::TimingOp& op = *warp.next_op;
    const Cycle operands = operands_ready(warp);
    if (operands >= never) {
      sm_.wait_for_memory(warp);
      return;
    }
    if (op.op_class != OpClass::join) {
      put_down(warp.slot, std::max(operands, warp.earliest));
      return;
    }
    warp.ready[op.write] = operands;
  }
}

[[gnu::always_inline]] inline bool WarpSchedulers::start_run(ResidentWarp& warp) {
  // An endless loop may have no operations, and must still take time for the watchdog to end it.
  constexpr unsigned most_empty_runs = 64;
  static constexpr simt::TimingOp branch{OpClass::branch};
  for (unsigned empty_runs = 0; sm_.may_run(warp); ++empty_runs) {
    const TimedRun run =
        empty_runs < most_empty_runs ? warp.source->next_run() : TimedRun{{&branch, 1}};
    if (run.stop == simt::Stop::fault || (run.ops.empty() && run.stop != simt::Stop::branch)) {
      sm_.halt(warp, run.stop);
      return false;
    }
    warp.next_op = run.ops.data();
    warp.end_op = warp.next_op + run.ops.size();
    warp.passes = run.passes;
    warp.end_wait = run.waits != nullptr ? run.waits + run.ops.size() : nullptr;
    warp.stop = run.stop;
    if (!run.ops.empty()) return true;
  }
  return false;
}

[[gnu::always_inline]] inline void WarpSchedulers::put_down(unsigned slot, Cycle cycle) {
  cycle = std::max(cycle, first_open_);
  if (cycle < end_) {
    desk_->wheel[static_cast<std::size_t>(cycle - begin_)] |= warp_bit(slot);
    on_wheel_ |= warp_bit(slot);
  } else {
    due_[slot] = cycle;
    asleep_ |= warp_bit(slot);
    first_due_ = std::min(first_due_, cycle);
  }
}

void WarpSchedulers::prepare_woken() {
  const WarpMask woken = sm_.take_woken();
  if (woken == 0) return;
  asleep_ &= ~woken;  // a cancelled warp is woken wherever it is
  const WarpMask after_first = woken & (woken - 1);
  for_each_bit(after_first, [this](unsigned slot) { sm_.warp(slot).warm(); });
  for_each_bit(woken, [this](unsigned slot) { prepare(sm_.warp(slot)); });
}

}  // namespace uvasim::gpu
