#include "models/hardware/gpu/sm/grid.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace uvasim::gpu {

BlockRange Grid::take_unstarted(std::uint64_t most) {
  BlockRange& lowest = unstarted.front();
  const BlockRange taken{lowest.first, std::min(most, lowest.count)};
  lowest = {lowest.first + taken.count, lowest.count - taken.count};
  if (lowest.count == 0) unstarted.pop_front();
  dispatched += taken.count;
  return taken;
}

void Grid::return_unstarted(BlockRange range) {
  dispatched -= range.count;
  if (!unstarted.empty() && unstarted.front().first == range.first + range.count) {
    unstarted.front() = {range.first, range.count + unstarted.front().count};
  } else if (range.count > 0) {
    unstarted.push_front(range);
  }
}

std::unique_ptr<BlockSource> Grid::take_idle_block() {
  if (idle_blocks.empty()) return source->make_block();
  std::unique_ptr<BlockSource> block = std::move(idle_blocks.back());
  idle_blocks.pop_back();
  return block;
}

void Grid::show(const simt::MemoryAccess& access, unsigned sm, Shown& shown) const {
  if (access.space != simt::Space::global || access.kind == simt::AccessKind::prefetch) return;
  const bool is_load = access.kind == simt::AccessKind::load;
  for (RequestWatcher* watcher : watchers) {
    if (is_load && !watcher->wants_loads()) continue;
    simt::for_each_request(access.addresses, access.lanes, access.lane_bytes, is_load,
                           [&](std::uint64_t address, std::uint8_t bytes) {
                             const simt::Request request{address, bytes, access.kind,
                                                         may_use_l1(access),
                                                         static_cast<std::uint16_t>(sm)};
                             shown.emplace_back(watcher, request);
                           });
  }
}

void Grid::fail(const WarpSource& warp, const simt::MemoryAccess& access, unsigned lane,
                FaultKind kind, std::string_view reason) {
  if (fault) return;
  const std::string_view by = access.bulk.copy != 0 ? " by a bulk copy" : "";
  const std::string_view noun = access.kind == simt::AccessKind::load    ? "a load"
                                : access.kind == simt::AccessKind::store ? "a store"
                                                                         : "an atomic";
  fail({.kind = kind,
        .address = access.addresses[lane],
        .message =
            fmt::format("{} of {} at {:#x}{}, but {} ({})", noun, format_bytes(access.lane_bytes),
                        access.addresses[lane], by, reason,
                        warp.locate(access.instruction, by.empty() ? lane : access.bulk.lane))});
}

}  // namespace uvasim::gpu
