#include "models/hardware/gpu/sm/sm.hpp"

#include <algorithm>
#include <bit>

#include "sim/ptx/warp.hpp"

namespace uvasim::gpu {

Sm::Sm(SharedParts& shared, unsigned id, OnVacancy on_vacancy)
    : lsu(shared, id, *this),
      bulk_(shared, id, lsu),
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
  free_.take(grid.block_needs);

  ResidentBlock& block = *std::ranges::find(blocks_, nullptr, &ResidentBlock::grid);
  block = {.grid = &grid, .end = start};
  if (grid.paused.empty()) {
    ++shared_.counters.blocks;
    block.source = grid.take_idle_block();
    block.source->start(grid.take_unstarted(1).first, id_);
  } else {
    block.source = std::move(grid.paused.front());
    grid.paused.pop_front();
  }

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
    warp.interpreter = warp.source->interpreter();
    if (warp.interpreter != nullptr) warp.registers = warp.interpreter->register_bytes();
    warp.ready.assign(grid.source->shape().timing_registers, 0);
  }
  block.unfinished = block.warps;
  wake(block.warps);
}

void Sm::cancel(const Grid& grid) {
  for (const ResidentBlock& block : blocks_) {
    if (block.grid != &grid) continue;
    for_each_bit(block.warps, [this](unsigned slot) {
      warps_[slot].next_op = warps_[slot].end_op;
      warps_[slot].earliest = 0;
    });
    suspended_.forget(block.warps);
    wake(block.warps);
  }
}

void Sm::pause(const Grid& grid) {
  for (ResidentBlock& block : blocks_) {
    if (block.grid == &grid)
      wake(std::exchange(block.blocked, 0) | suspended_.take_among(block.warps));
  }
}

void Sm::survey(Grid& grid, Grid::Standing& standing) {
  for (ResidentBlock& block : blocks_) {
    if (block.grid != &grid) continue;
    collect_work(block);
    standing.warps += static_cast<unsigned>(std::popcount(block.unfinished));
    for_each_bit(block.warps, [&](unsigned slot) {
      standing.unissued += static_cast<std::uint64_t>(warps_[slot].end_op - warps_[slot].next_op);
    });
  }
}

void Sm::add_blocks_of(const Grid& grid, std::vector<BlockSource*>& sources) const {
  for (const ResidentBlock& block : blocks_) {
    if (block.grid == &grid) sources.push_back(block.source.get());
  }
}

void Sm::collect_work(ResidentBlock& block) {
  const InstructionCounts counts = block.source->take_counts();
  shared_.counters.warp_instructions += block.work.warp_instructions = counts.warp_instructions;
  shared_.counters.thread_instructions += block.work.thread_instructions =
      counts.thread_instructions;
  block.grid->work += std::exchange(block.work, {});
}

bool Sm::wait_before_run(ResidentWarp& warp) {
  if (warp.block->grid->is_leaving()) {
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
    if (stop == simt::Stop::fault) fail(*block.grid, warp.source->fault());
    block.unfinished &= ~warp_bit(warp.slot);
    check_for_deadlock(block);
    leave(warp);
  }
}

void Sm::check_for_deadlock(const ResidentBlock& block) {
  if (block.blocked == 0 || block.blocked != block.unfinished || block.grid->fault) return;
  fail(*block.grid, {.kind = FaultKind::deadlock, .message = block.source->describe_wait()});
}

void Sm::leave(ResidentWarp& warp) {
  if (warp.accesses_in_flight > 0 || (warp.async && warp.async->open_bulk > 0)) {
    wait_for_memory(warp);
    return;
  }
  ResidentBlock& block = *warp.block;
  block.end = std::max(block.end, warp.earliest);
  block.memory_done = std::max(block.memory_done, warp.memory_done);
  block.warps &= ~warp_bit(warp.slot);
  if (block.warps == 0) news_.emplace_back([this, &block] { retire(block); });
}

void Sm::fail(Grid& grid, Fault fault) {
  news_.emplace_back([&grid, cause = std::move(fault)] { grid.fail(cause); });
}

void Sm::report_news() {
  for (const auto& [watcher, request] : shown_) watcher->take({&request, 1});
  shown_.clear();
  for (const std::function<void()>& tell : news_) tell();
  news_.clear();
}

void Sm::retire(ResidentBlock& block) {
  collect_work(block);
  Grid& grid = *std::exchange(block.grid, nullptr);
  grid.end = std::max({grid.end, block.end, block.memory_done});
  for (unsigned index = 0; index < grid.block_needs.warps; ++index) {
    used_slots_ &= ~warp_bit(block.slots[index]);
  }
  free_.give_back(grid.block_needs);
  if (block.unfinished != 0 && !grid.fault) {
    grid.paused.push_back(std::move(block.source));
  } else {
    grid.idle_blocks.push_back(std::move(block.source));
    ++grid.retired;
  }
  on_vacancy_(block.end);
}

void Sm::wake(WarpMask warps) {
  shared_.stir(id_);
  woken_ |= warps;
  waiting_for_memory_ &= ~warps;
  waiting_for_lsu_ &= ~warps;
}

}  // namespace uvasim::gpu
