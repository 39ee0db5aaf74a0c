#include "models/hardware/gpu/sm/sm.hpp"

#include <algorithm>
#include <bit>

namespace uvasim::gpu {

Sm::Sm(SharedParts& shared, unsigned id, OnVacancy on_vacancy)
    : lsu(shared, id, *this),
      shared_(shared),
      id_(id),
      on_vacancy_(std::move(on_vacancy)),
      barrier_latency_(shared.cycles(shared.settings.sm.barrier_latency)),
      barrier_interval_(shared.cycles(shared.settings.sm.barrier_interval)),
      l2_latency_(shared.cycles(shared.settings.l2_cache.latency)),
      free_(SmResources::of_sm(shared.settings.sm)),
      warps_(shared.settings.sm.max_warps),
      blocks_(shared.settings.sm.max_blocks) {}

void Sm::admit(Grid& grid, Cycle start) {
  if (std::exchange(last_grid_, grid.id) != grid.id) {
    const std::uint64_t most = SmResources::of_sm(shared_.settings.sm).room_for(grid.block_needs);
    lsu.start_kernel(most * grid.block_needs.shared_bytes);
  }
  if (grid.dispatched == 0) grid.first_dispatch = start;
  free_.take(grid.block_needs);
  ++shared_.counters.blocks;

  ResidentBlock& block = *std::ranges::find(blocks_, nullptr, &ResidentBlock::grid);
  block = {.grid = &grid, .end = start};
  if (grid.idle_blocks.empty()) grid.idle_blocks.push_back(grid.source->make_block());
  block.source = std::move(grid.idle_blocks.back());
  grid.idle_blocks.pop_back();
  block.source->start(grid.dispatched++, id_);

  // Successive blocks start on different schedulers, since a block's first warp often does most.
  const auto warps = static_cast<unsigned>(grid.block_needs.warps);
  for (unsigned index = 0; index < warps; ++index) {
    block.slots[index] = static_cast<std::uint8_t>(std::countr_one(used_slots_));
    used_slots_ |= warp_bit(block.slots[index]);
  }
  const unsigned schedulers = shared_.settings.sm.schedulers;
  if (warps % schedulers == 0) {
    const auto first = block.slots.begin();
    std::rotate(first, first + blocks_admitted_++ % schedulers, first + warps);
  }

  for (unsigned index = 0; index < warps; ++index) {
    const std::uint8_t slot = block.slots[index];
    block.warps |= warp_bit(slot);
    arrival_order_[slot] = arrivals_++;

    ResidentWarp& warp = warps_[slot];
    warp = {.earliest = start,
            .ready = std::move(warp.ready),
            .slot = slot,
            .source = &block.source->warp(index),
            .block = &block,
            .last_issue = start};
    warp.ready.assign(grid.source->shape().timing_registers, 0);
  }
  block.unfinished = block.warps;
  woken_ |= block.warps;
}

void Sm::cancel(const Grid& grid) {
  for (const ResidentBlock& block : blocks_) {
    if (block.grid != &grid) continue;
    simt::for_each_bit(block.warps, [this](unsigned slot) {
      warps_[slot].next_op = warps_[slot].end_op;
      warps_[slot].event_is_due = false;
      warps_[slot].earliest = 0;
    });
    wake(block.warps);
  }
}

bool Sm::wait_before_run(ResidentWarp& warp) {
  if (warp.block->grid->fault) {
    leave(warp);
    return false;
  }
  if (warp.accesses_in_flight > 0) {
    wait_for_memory(warp);
    return false;
  }
  warp.must_drain = false;
  warp.earliest = std::max(warp.earliest, warp.memory_done) + std::exchange(warp.drain_delay, 0);
  lsu.invalidate_l1();
  return true;
}

void Sm::halt(ResidentWarp& warp, simt::Stop stop) {
  ResidentBlock& block = *warp.block;
  if (stop == simt::Stop::awaiting_data) {
    wait_for_memory(warp);
  } else if (stop == simt::Stop::blocked) {
    block.blocked |= warp_bit(warp.slot);
    check_for_deadlock(block);
  } else {
    if (stop == simt::Stop::fault) block.grid->fail(warp.source->fault());
    block.unfinished &= ~warp_bit(warp.slot);
    check_for_deadlock(block);
    leave(warp);
  }
}

void Sm::check_for_deadlock(const ResidentBlock& block) {
  if (block.blocked == 0 || block.blocked != block.unfinished || block.grid->fault) return;
  block.grid->fail({.kind = FaultKind::deadlock, .message = block.source->describe_wait()});
}

void Sm::leave(ResidentWarp& warp) {
  if (warp.accesses_in_flight > 0) {
    wait_for_memory(warp);
    return;
  }
  ResidentBlock& block = *warp.block;
  block.end = std::max(block.end, warp.earliest);
  block.grid->end = std::max({block.grid->end, block.end, warp.memory_done});
  block.warps &= ~warp_bit(warp.slot);
  if (block.warps == 0) retire(block);
}

void Sm::retire(ResidentBlock& block) {
  Grid& grid = *std::exchange(block.grid, nullptr);
  const InstructionCounts counts = block.source->take_counts();
  shared_.counters.warp_instructions += counts.warp_instructions;
  shared_.counters.thread_instructions += counts.thread_instructions;

  for (unsigned index = 0; index < grid.block_needs.warps; ++index) {
    used_slots_ &= ~warp_bit(block.slots[index]);
  }
  free_.give_back(grid.block_needs);
  grid.idle_blocks.push_back(std::move(block.source));
  ++grid.retired;
  on_vacancy_(block.end);
}

void Sm::wake(WarpMask warps) {
  woken_ |= warps;
  waiting_for_memory_ &= ~warps;
  waiting_for_lsu_ &= ~warps;
}

}  // namespace uvasim::gpu
