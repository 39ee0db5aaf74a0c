#pragma once

#include "models/hardware/gpu/untimed/grid_control.hpp"
#include "models/hardware/gpu/untimed/untimed_grid.hpp"

namespace uvasim::gpu {

/// Runs a grid to its end. Instructions take a nominal time, so that others run while it spins.
/// That time can be far too long, so the watchdog goes by the grid's `least_time`.
inline Task<> run_functionally(UntimedCores& cores, GridControl& control, Grid& grid) {
  UntimedGrid untimed(cores, grid);
  while (!untimed.is_over()) {
    const UntimedGrid::Round round = untimed.run({});
    if (grid.dispatched == grid.blocks) control.pass_turn(grid);
    co_await cores.shared.context.events().sleep(
        cores.shared.clock.time_of(Strand::cycles_per_instruction * round.longest));
    if (!untimed.is_over()) control.look_after(grid, [&] { return untimed.sources(); });
    co_await untimed.await_answers();
  }
  co_await untimed.give_back();
  control.resume(grid);
}

}  // namespace uvasim::gpu
