// How grids leave the compute engine's SMs, and come back.

#include <algorithm>

#include "models/hardware/gpu/engines/compute_engine.hpp"

namespace uvasim::gpu {

Grid::Standing ComputeEngine::survey(Grid& grid) {
  Grid::Standing standing;
  for (Multiprocessor* each : active_) each->sm->survey(grid, standing);
  return standing;
}

bool ComputeEngine::has_room_for(const Grid& grid) const {
  return active_.size() < multiprocessors_.size() ||
         std::ranges::any_of(active_, [&](const Multiprocessor* each) {
           return each->sm->free_resources().room_for(grid.block_needs) > 0;
         });
}

std::size_t ComputeEngine::queued() const {
  return static_cast<std::size_t>(std::ranges::count(grids_, Grid::Mode::queued, &Grid::mode));
}

void ComputeEngine::pause(Grid& grid) {
  grid.mode = Grid::Mode::pausing;
  grid.holds_turn = true;
  dispatcher_.add(grid);
  for (Multiprocessor* each : active_) each->sm->pause(grid);
}

void ComputeEngine::pass_turn(Grid& grid) {
  if (std::exchange(grid.holds_turn, false) && queued() > 0) run_window_at(shared_.now() + 1);
}

void ComputeEngine::resume(Grid& grid) {
  grid.mode = Grid::Mode::timed;
  grid.holds_turn = false;
  grid.start = shared_.now();
  grid.end = std::max(grid.end, grid.start);
  dispatcher_.add(grid);
  run_window_at(grid.start + 1);
}

void ComputeEngine::look_after(Grid& grid,
                               const std::function<std::vector<BlockSource*>()>& blocks) {
  check_limits(grid, shared_.now(), blocks);
}

}  // namespace uvasim::gpu
