#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "models/hardware/gpu/sm/grid.hpp"

namespace uvasim::gpu {

/// What the compute engine does for whoever takes grids off its SMs.
class GridControl {
 public:
  virtual ~GridControl() = default;

  /// Brings the grid's work up to date.
  virtual Grid::Standing survey(Grid& grid) = 0;
  virtual bool has_room_for(const Grid& grid) const = 0;
  /// Grids that have not started.
  virtual std::size_t queued() const = 0;

  /// Its blocks leave the SMs, as paused. It holds its turn.
  virtual void pause(Grid& grid) = 0;
  virtual void pass_turn(Grid& grid) = 0;
  /// Takes an untimed grid back, to go on with it or to end it.
  virtual void resume(Grid& grid) = 0;
  /// Fails an untimed grid that has met the watchdog, or is stuck.
  virtual void look_after(Grid& grid, const std::function<std::vector<BlockSource*>()>& blocks) = 0;
};

}  // namespace uvasim::gpu
