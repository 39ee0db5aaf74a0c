#include "models/hardware/gpu/sm/bulk_engine.hpp"

#include <algorithm>
#include <bit>

namespace uvasim::gpu {

BulkEngine::BulkEngine(SharedParts& shared, unsigned sm, LoadStoreUnit& lsu)
    : shared_(shared),
      sm_(sm),
      lsu_(lsu),
      line_interval_(shared.settings.exact_cycles(shared.settings.sm.bulk.line_interval)) {}

void BulkEngine::add(ResidentWarp& warp, const simt::Signal& signal, Cycle cycle) {
  const BulkSettings& settings = shared_.settings.sm.bulk;
  Order& order = orders_.emplace_back(Order{&warp, signal.count});
  order.start = cycle + shared_.cycles(settings.latency) +
                (signal.is_of_tensor ? shared_.cycles(settings.tensor_latency) : 0);
  AsyncWork& work = warp.async_work();
  ++work.open_bulk;
  if (!signal.groups.joins) return;
  order.group = work.bulk_writes.open;
  ++work.bulk_reads.groups[*order.group].in_flight;
  ++work.bulk_writes.groups[*order.group].in_flight;
}

Cycle BulkEngine::next_start() const {
  if (orders_.empty() || awaits_map_ || lsu_.is_full()) return never;
  return std::max(static_cast<Cycle>(free_), orders_.front().start);
}

WarpMask BulkEngine::run(Cycle begin, Cycle end, Grid::Shown& shown) {
  WarpMask served = 0;
  while (next_start() < end) {
    Order& order = orders_.front();
    served |= warp_bit(order.warp->slot);
    free_ = std::max(free_, static_cast<double>(std::max(begin, order.start)));
    if (!order.warp->block->grid->fault) issue(order, shown);
    if (order.copies == 0 || order.warp->block->grid->fault) close_first();
  }
  return served;
}

void BulkEngine::issue(Order& order, Grid::Shown& shown) {
  ResidentWarp& warp = *order.warp;
  Grid& grid = *warp.block->grid;
  simt::MemoryAccess& access = lsu_.desk->access;
  access.clear_notes();
  if (!warp.source->begin_bulk_access(access)) return grid.fail(warp.source->fault());
  if (!grid.watchers.empty()) grid.show(access, sm_, shown);

  const auto cycle = static_cast<Cycle>(free_);
  AccessInFlight entry{.done = cycle + 1,
                       .table = grid.table,
                       .work = &warp.block->work,
                       .regions = grid.regions.get(),
                       .warp = warp.slot,
                       .copy_group = order.group,
                       .bulk = access.bulk};
  const LoadStoreUnit::Issued issued = lsu_.issue(access, entry, cycle);
  const std::size_t lines =
      access.space == simt::Space::global && access.lanes != 0 ? lsu_.last_lines() : 1;
  free_ += line_interval_ * static_cast<double>(lines);
  if (access.kind != simt::AccessKind::load)
    free_ = std::max(free_, static_cast<double>(lsu_.accepts_bulk_from()));
  GpuCounters& counters = shared_.counters;
  counters.bulk_lines += lines;
  if (!access.bulk.is_of_map) counters.bulk_bytes += bytes_of_lanes(access, access.lanes);
  if (access.bulk.is_last) {
    --order.copies;
    ++counters.bulk_copies;
  }

  AsyncWork& work = warp.async_work();
  ++work.open_bulk;
  if (order.group) ++work.bulk_writes.groups[*order.group].in_flight;
  awaits_map_ = access.bulk.is_of_map;
  if (access.returns_data() && issued.has_its_data) warp.source->finish_access(access);
  if (issued.in_flight) return;
  entry.done = issued.done;
  end_access(warp, entry, nullptr);
}

void BulkEngine::close_first() {
  const Order& order = orders_.front();
  AsyncWork& work = order.warp->async_work();
  --work.open_bulk;
  for (CopyQueue* queue : {&work.bulk_reads, &work.bulk_writes}) {
    if (order.group) queue->close(*order.group, static_cast<Cycle>(free_));
  }
  orders_.pop_front();
}

void BulkEngine::end_access(ResidentWarp& warp, const AccessInFlight& access,
                            const simt::MemoryAccess* kept) {
  if (!warp.block->grid->fault) {
    if (kept != nullptr && kept->returns_data()) warp.source->finish_access(*kept);
    warp.source->end_bulk_access(access.bulk.copy, access.done);
  }
  AsyncWork& work = warp.async_work();
  --work.open_bulk;
  if (access.copy_group) work.bulk_writes.close(*access.copy_group, access.done);
  warp.block->memory_done = std::max(warp.block->memory_done, access.done);
  if (!access.bulk.is_of_map) return;
  awaits_map_ = false;
  free_ = std::max(free_, static_cast<double>(access.done));
}

}  // namespace uvasim::gpu
