#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "models/hardware/common/context.hpp"
#include "models/hardware/gpu/sm/grid.hpp"

namespace uvasim::gpu {

/// Ends a grid whose warps all spin, once nothing is left that could let them go. It looks ever
/// more seldom, and at one block until that spins, so a grid that is only slow pays next to
/// nothing.
class StuckWatch {
 public:
  StuckWatch(Stall& stall, Cycle start)
      : stall_(stall),
        working_(count_among(stall.working_kernels)),
        calm_since_(start),
        next_look_(start + shortest_pause) {}

  bool is_due(Cycle now) const { return now >= next_look_; }
  void look(Grid& grid, const std::vector<BlockSource*>& blocks, Cycle now, Time time);

 private:
  static constexpr Cycle shortest_pause = 1 << 15;
  enum class Stage : std::uint8_t { unwatched, one_block, all_blocks, spinning };

  Stall& stall_;
  ScopeGuard working_;
  Stage stage_ = Stage::unwatched;
  const BlockSource* first_watched_ = nullptr;  // only to tell it from the others
  std::uint64_t retired_ = 0;
  Cycle calm_since_;  // no block has ended
  Cycle next_look_;
  Time alone_since_ = Time::max();  // all kernels have spun
};

}  // namespace uvasim::gpu
