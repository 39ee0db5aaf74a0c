#include <fmt/format.h>

#include <algorithm>

#include "models/hardware/gpu/sm/sm.hpp"

namespace uvasim::gpu {
namespace {

using simt::MemoryAccess;
using simt::Ordering;

bool releases(const MemoryAccess& access) {
  return access.ordering == Ordering::release || access.ordering == Ordering::acquire_release;
}
bool acquires(const MemoryAccess& access) {
  return access.ordering == Ordering::acquire || access.ordering == Ordering::acquire_release;
}

}  // namespace

bool Sm::perform_event(ResidentWarp& warp, const simt::TimingOp& op, Cycle cycle) {
  warp.earliest = cycle + 1;
  switch (warp.stop) {
    case simt::Stop::memory: return access_memory(warp, op, cycle);
    case simt::Stop::barrier:
    case simt::Stop::exit: return synchronize(warp, cycle);
    case simt::Stop::fence: fence(warp); break;
    case simt::Stop::signal:
      if (!signal(warp, cycle)) return false;
      warp.ready[op.write] =
          std::max(warp.earliest, cycle + shared_.cycles(shared_.settings.sm.signal_latency));
      return true;
    case simt::Stop::clock:
      warp.source->read_clock(static_cast<std::uint64_t>(cycle),
                              static_cast<std::uint64_t>(shared_.clock.time_of(cycle) / 1ns));
      break;
    case simt::Stop::sleep:
      warp.earliest += shared_.clock.cycle_at(warp.source->sleep_nanoseconds() * 1ns);
      break;
    default: break;  // the warp faulted at its event
  }
  warp.ready[op.write] = warp.earliest;
  return true;
}

bool Sm::access_memory(ResidentWarp& warp, const simt::TimingOp& op, Cycle cycle) {
  if (lsu.is_full()) {
    waiting_for_lsu_ |= warp_bit(warp.slot);
    return false;
  }
  MemoryAccess& access = warp.held ? *warp.held : lsu.desk->access;
  if (!warp.held) access.clear_notes();
  if (!warp.held && !warp.source->begin_access(access)) {
    fail(*warp.block->grid, warp.source->fault());
    return true;
  }
  if (lsu.desk->is_beside_others && !lsu.is_own_business(access, *warp.block->grid->table)) {
    if (!warp.held) warp.held = std::make_unique<MemoryAccess>(access);
    lsu.desk->needs_solitude = true;
    return false;
  }
  if ((access.copies.commits || access.copies.waits) && warp.async &&
      !warp.async->copies.order(access.copies, warp.earliest)) {
    hold(warp, access, never);
    return false;
  }
  if (releases(access) && access.lanes != 0) {
    const bool is_open = warp.accesses_in_flight > 0;
    if (is_open || warp.memory_done > cycle) {
      hold(warp, access, is_open ? never : warp.memory_done);
      return false;
    }
  }
  issue_access(warp, access, op, cycle);
  warp.held.reset();
  pass_on_lsu();
  return true;
}

void Sm::hold(ResidentWarp& warp, const MemoryAccess& access, Cycle until) {
  if (!warp.held) warp.held = std::make_unique<MemoryAccess>(access);
  if (until == never) return wait_for_memory(warp);
  warp.earliest = until;
  wake(warp_bit(warp.slot));
}

void Sm::issue_access(ResidentWarp& warp, MemoryAccess& access, const simt::TimingOp& op,
                      Cycle cycle) {
  AccessInFlight entry{.done = cycle + 1,
                       .table = warp.block->grid->table,
                       .work = &warp.block->work,
                       .regions = warp.block->grid->regions.get(),
                       .score = &warp.ready[op.write],
                       .is_combined = op.form == simt::AtomicForm::combined,
                       .warp = warp.slot,
                       .result = op.write};
  if (access.copies.joins) entry.copy_group = warp.async_work().copies.open;
  if (!warp.block->grid->watchers.empty()) [[unlikely]]
    warp.block->grid->show(access, id_, shown_);
  const auto issued = lsu.issue(access, entry, cycle);
  if (entry.copy_group) {
    CopyQueue::Group& group = warp.async->copies.groups[*entry.copy_group];
    group.done = std::max(group.done, issued.done);
    if (issued.in_flight) ++group.in_flight;
  }
  if (access.space == simt::Space::global && access.returns_data()) {
    if (issued.has_its_data) {
      warp.source->finish_access(access);
    } else {
      warp.source->defer(access);
    }
  }
  if (issued.in_flight) {
    warp.ready[op.write] = never + *issued.in_flight;
    ++warp.accesses_in_flight;
    if (issued.is_parked) ++warp.accesses_parked;
  } else {
    warp.ready[op.write] = issued.done;
    if (access.peer_lanes != 0) warp.memory_done = std::max(warp.memory_done, issued.done);
  }
  warp.must_drain = acquires(access) && access.space == simt::Space::global && access.lanes != 0;
  const bool is_global = access.space == simt::Space::global;
  if (is_global && access.kind == simt::AccessKind::load) warp.stores_in_a_row = 0;
  if (!is_global || access.kind != simt::AccessKind::store ||
      !lsu.takes_next_store(++warp.stores_in_a_row))
    warp.earliest = std::max(warp.earliest, lsu.accepts_from());
}

bool Sm::synchronize(ResidentWarp& warp, Cycle cycle) {
  // The block's other warps stay behind all accesses but those that still wait for a walk. And a
  // fence after the barrier must cover the block's writes to other devices.
  if (warp.accesses_parked > 0 || (warp.stop == simt::Stop::barrier && warp.remote_writes > 0)) {
    wait_for_memory(warp);
    return false;
  }
  Cycle arrival = cycle;
  if (warp.stop == simt::Stop::barrier) {
    ++lsu.desk->counters.barrier_arrivals;
    lsu.pipe.occupy(cycle, 1);
    arrival = std::max(cycle, barrier_unit_free_);
    barrier_unit_free_ = arrival + barrier_interval_;
  }

  ResidentBlock& block = *warp.block;
  for_each_bit(warp.source->synchronize(), [&](unsigned index) {
    ResidentWarp& released = warps_[block.slots[index]];
    released.earliest = std::max(released.earliest, arrival + barrier_latency_);
    woken_ |= block.blocked & warp_bit(released.slot);
    block.blocked &= ~warp_bit(released.slot);
  });
  return true;
}

void Sm::fence(ResidentWarp& warp) {
  const std::optional<simt::Scope> scope = warp.source->fence_scope();
  if (!scope) return;
  warp.must_drain = true;
  if (scope == simt::Scope::block) return;
  warp.earliest += l2_latency_;  // also with nothing under way
  warp.drain_delay = l2_latency_;
}

inline void Sm::end_access(ResidentWarp& warp, AccessIndex index, const AccessInFlight& access,
                           const MemoryAccess* kept) {
  if (kept != nullptr && kept->returns_data() && !warp.block->grid->fault) {
    warp.source->finish_access(*kept);
  }
  // Unless a later instruction has overwritten the register.
  if (warp.ready[access.result] == never + index) warp.ready[access.result] = access.done;
  warp.memory_done = std::max(warp.memory_done, access.done);
  --warp.accesses_in_flight;
  if (access.copy_group) warp.async->copies.close(*access.copy_group, access.done);
  if (access.writes_remotely) --warp.remote_writes;
}

void Sm::on_access_done(AccessIndex index, const AccessInFlight& access, const MemoryAccess* kept) {
  ResidentWarp& warp = warps_[access.warp];
  const WarpMask waiting = waiting_for_memory_ & warp_bit(warp.slot);
  if (waiting != 0) warp.warm();
  access.bulk.copy != 0 ? bulk_.end_access(warp, access, kept)
                        : end_access(warp, index, access, kept);
  wake(waiting);
  lsu.is_idle() ? wake(waiting_for_lsu_) : pass_on_lsu();
}

// One at a time, since most would only find it full again.
void Sm::pass_on_lsu() {
  if (waiting_for_lsu_ == 0 || lsu.is_full()) return;
  auto oldest = static_cast<unsigned>(std::countr_zero(waiting_for_lsu_));
  for_each_bit(waiting_for_lsu_, [&](unsigned slot) {
    if (arrival_order_[slot] < arrival_order_[oldest]) oldest = slot;
  });
  wake(warp_bit(oldest));
}

void Sm::on_remote_write(const AccessInFlight& access) {
  if (access.bulk.copy == 0) ++warps_[access.warp].remote_writes;
}

void Sm::on_access_unparked(const AccessInFlight& access) {
  if (access.bulk.copy != 0) return;
  --warps_[access.warp].accesses_parked;
  wake(waiting_for_memory_ & warp_bit(access.warp));
}

void Sm::on_access_fault(unsigned slot, const MemoryAccess& access, unsigned lane, FaultKind kind,
                         std::string_view reason) {
  const ResidentWarp& warp = warps_[slot];
  warp.block->grid->fail(*warp.source, access, lane, kind, reason);
}

}  // namespace uvasim::gpu
