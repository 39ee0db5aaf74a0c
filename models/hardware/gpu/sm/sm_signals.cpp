// What an SM does about mbarriers, a cluster's barrier, and the work of its asynchronous units.

#include <algorithm>

#include "models/hardware/gpu/sm/sm.hpp"

namespace uvasim::gpu {

bool Sm::signal(ResidentWarp& warp, Cycle cycle) {
  using Kind = simt::Signal::Kind;
  const SmSettings& settings = shared_.settings.sm;
  const std::optional<Cycle> since = suspended_.since(warp.slot);
  const simt::Signal outcome =
      warp.source->signal({.now = cycle,
                           .at_peers = cycle + shared_.cycles(settings.clusters.signal_latency),
                           .at_cluster = cycle + shared_.cycles(settings.clusters.barrier_latency),
                           .may_suspend = !warp.block->grid->is_leaving() &&
                                              cycle<since.value_or(cycle) + SuspendedWarps::longest,
                                                    .has_open_writes = warp.accesses_parked> 0 ||
                                          warp.remote_writes > 0});
  if (outcome.kind == Kind::suspended) {
    suspended_.suspend(warp.slot, outcome.changes, cycle);
    return false;
  }
  suspended_.forget(warp_bit(warp.slot));

  bool is_over = outcome.kind != Kind::too_early;
  switch (outcome.kind) {
    case Kind::fault: fail(*warp.block->grid, warp.source->fault()); break;
    case Kind::copies:
      bulk_.add(warp, outcome, cycle);
      warp.earliest = cycle + shared_.cycles(settings.bulk.issue) * outcome.count;
      break;
    case Kind::copy_groups:
      is_over = warp.async_work().order_bulk_groups(outcome.groups, warp.earliest);
      break;
    case Kind::copy_reads:
      is_over = warp.async_work().bulk_reads.order(outcome.groups, warp.earliest);
      break;
    case Kind::product: start_product(warp, outcome.count, cycle); break;
    case Kind::product_groups:
      warp.async_work().products.order(outcome.groups, warp.earliest);
      break;
    default:
      if (outcome.ready > since.value_or(cycle))
        warp.earliest =
            std::max(warp.earliest, outcome.ready + shared_.cycles(settings.wake_latency));
  }
  if (!is_over) wait_for_memory(warp);
  return is_over;
}

// The warp goes on once at most three products are ahead of its own.
void Sm::start_product(ResidentWarp& warp, unsigned steps, Cycle cycle) {
  const SmSettings& settings = shared_.settings.sm;
  const double length = shared_.settings.exact_cycles(settings.warpgroup.interval) * steps;
  double& free = tensor_free_[warp.slot % settings.schedulers];
  warp.earliest = std::max(warp.earliest, static_cast<Cycle>(free - 3 * length));
  free = std::max(free, static_cast<double>(cycle)) + length;
  CopyQueue& products = warp.async_work().products;
  products.groups[products.open].done =
      static_cast<Cycle>(free) + shared_.cycles(settings.warpgroup.latency);
  lsu.desk->counters.warpgroup_steps += steps;
  warp.block->work.warpgroup_steps += steps;
}

void Sm::begin_window(Cycle end) {
  if (!suspended_.has_sleepers()) return;
  const WarpMask due = suspended_.take_due(end);
  for_each_bit(due, [this](unsigned slot) {
    warps_[slot].earliest = suspended_.since(slot).value_or(0) + SuspendedWarps::longest;
  });
  wake(due);
}

void Sm::run_engine(Cycle begin, Cycle end) {
  if (bulk_.next_start() < end) wake(bulk_.run(begin, end, shown_) & waiting_for_memory_);
}

Cycle Sm::next_due() const {
  return std::min(
      {lsu.port.next_departure().value_or(never), bulk_.next_start(), suspended_.first_due()});
}

// Nothing stirs it when another SM's signal wakes a warp, or an answer makes room for the engine.
Cycle Sm::idle_limit() const {
  if (suspended_.has_sleepers() || bulk_.has_orders()) return 0;
  return lsu.port.next_release().value_or(never);
}

}  // namespace uvasim::gpu
