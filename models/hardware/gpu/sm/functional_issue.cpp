#include "models/hardware/gpu/sm/functional_issue.hpp"

#include <algorithm>
#include <utility>

namespace uvasim::gpu {
namespace {

constexpr Cycle cycles_per_instruction = 4;
constexpr Cycle cycles_per_access = 32;

}  // namespace

Cycle FunctionalIssue::settle() {
  runnable_ |= sm_.take_woken();
  Cycle first = never;
  simt::for_each_bit(runnable_,
                     [&](unsigned slot) { first = std::min(first, sm_.warp(slot).earliest); });
  return first;
}

void FunctionalIssue::run(Cycle begin, Cycle end) {
  for (WarpMask turn = std::exchange(runnable_, 0); turn != 0; turn = sm_.take_woken()) {
    simt::for_each_bit(turn, [&](unsigned slot) {
      ResidentWarp& warp = sm_.warp(slot);
      // Half, since queues and batches of faults form otherwise here than in a timed run.
      warp.least_time += std::max<Cycle>(std::min(warp.memory_done, begin) - warp.earliest, 0) / 2;
      warp.earliest = std::max(warp.earliest, begin);
      if (run_warp(warp, end)) runnable_ |= warp_bit(slot);
    });
  }
}

bool FunctionalIssue::run_warp(ResidentWarp& warp, Cycle end) {
  while (warp.earliest < end) {
    if (warp.event_is_due) {
      const Cycle start = warp.earliest;
      if (!sm_.perform_event(warp, {}, start)) return false;
      if (warp.stop == simt::Stop::sleep) warp.least_time += warp.earliest - start;
      warp.event_is_due = false;
      if (warp.stop == simt::Stop::memory) warp.earliest += cycles_per_access;
    }
    if (!sm_.may_run(warp)) return false;

    const auto budget = static_cast<std::uint32_t>(
        std::max<Cycle>(end - warp.earliest, 0) / cycles_per_instruction + 1);
    std::uint32_t left = budget;
    warp.stop = warp.source->run_untimed(left);
    warp.earliest += (budget - left) * cycles_per_instruction;
    warp.least_time += budget - left;
    Grid& grid = *warp.block->grid;
    grid.least_time = std::max(grid.least_time, warp.least_time);
    if (warp.stop >= simt::Stop::awaiting_data) {
      sm_.halt(warp, warp.stop);
      return false;
    }
    warp.event_is_due = warp.stop != simt::Stop::branch;
  }
  return true;
}

}  // namespace uvasim::gpu
