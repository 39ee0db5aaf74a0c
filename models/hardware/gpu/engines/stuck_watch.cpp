#include "models/hardware/gpu/engines/stuck_watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "sim/ptx/warp.hpp"

namespace uvasim::gpu {
namespace {

/// Where a warp spins, if all the others do too, have ended, or have stood at a barrier throughout.
std::optional<std::string> find_spin(std::span<BlockSource* const> blocks, unsigned warps) {
  std::optional<std::string> where;
  for (BlockSource* block : blocks) {
    for (unsigned index = 0; index < warps; ++index) {
      const ptx::Warp* warp = block->warp(index).interpreter();
      if (warp == nullptr) return std::nullopt;
      if (const auto branch = warp->spinning_at(); branch && !warp->finished()) {
        if (!where)
          where = block->warp(index).locate(
              *branch, static_cast<unsigned>(std::countr_zero(warp->live_lanes())));
      } else if (!warp->has_stood_still()) {
        return std::nullopt;
      }
    }
  }
  return where;
}

}  // namespace

void StuckWatch::look(Grid& grid, const std::vector<BlockSource*>& blocks, Cycle now, Time time) {
  const auto warps = static_cast<unsigned>(grid.block_needs.warps);
  const std::span<BlockSource* const> all(blocks);
  const bool is_calm =
      std::exchange(retired_, grid.retired) == grid.retired && !all.empty() && grid.paused.empty();
  const std::optional<std::string> where =
      is_calm && stage_ != Stage::unwatched
          ? find_spin(stage_ == Stage::one_block ? all.first(1) : all, warps)
          : std::nullopt;
  const Stage before = stage_;
  if (where) {
    stage_ = stage_ == Stage::one_block && all.size() > 1 ? Stage::all_blocks : Stage::spinning;
  } else {
    stage_ = is_calm && stage_ == Stage::unwatched ? Stage::one_block : Stage::unwatched;
  }
  if ((stage_ == Stage::spinning) != (before == Stage::spinning))
    working_ = stage_ == Stage::spinning ? ScopeGuard() : count_among(stall_.working_kernels);

  if (stage_ != Stage::spinning || stall_.working_kernels > 0) {
    alone_since_ = Time::max();
  } else if (alone_since_ == Time::max()) {
    alone_since_ = time;
  } else if (!stall_.may_end(alone_since_)) {
    grid.fail({.kind = FaultKind::watchdog,
               .message = fmt::format(
                   "kernel {} is stuck, with {} of its {} blocks done: its warps go round loops "
                   "that change nothing they test, and no work is left that could ({})",
                   grid.source->shape().name, grid.retired, grid.blocks, where.value_or(""))});
  }

  const BlockSource* const first_before =
      std::exchange(first_watched_, stage_ == Stage::one_block ? all.front() : nullptr);
  for (BlockSource* block : all) {
    const bool is_watched = stage_ > Stage::one_block || block == first_watched_;
    if (!is_watched && before <= Stage::one_block && block != first_before) continue;
    for (unsigned index = 0; index < warps; ++index) {
      if (ptx::Warp* warp = block->warp(index).interpreter()) warp->watch_for_spinning(is_watched);
    }
  }
  if (!is_calm) calm_since_ = now;
  next_look_ =
      now + std::max(shortest_pause, (now - calm_since_) / (stage_ == Stage::unwatched ? 2 : 8));
}

}  // namespace uvasim::gpu
