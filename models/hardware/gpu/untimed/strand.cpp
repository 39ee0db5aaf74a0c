#include "models/hardware/gpu/untimed/strand.hpp"

#include <algorithm>
#include <utility>

#include "models/hardware/gpu/memory/access_traits.hpp"

namespace uvasim::gpu {
namespace {

// Beyond so many, blocks would leave the host's caches while they wait for their second step.
constexpr std::size_t most_postponed = 8;
constexpr std::int32_t instructions_per_event = 8;

}  // namespace

simt::DirectPage Strand::find(std::uint64_t address, bool is_write) {
  const PageTable& table = *terms_->grid->table;
  if (!is_alone_) return pages_.known(table.id(), address, is_write);
  const std::uint64_t withdrawals = pages_.withdrawals();
  const simt::DirectPage page =
      pages_.find(table, address, is_write, is_write && terms_->is_filling());
  if (pages_.withdrawals() != withdrawals) memory.forget_pages();
  return page;
}

void Strand::run_beside_others(const Terms& terms) {
  terms_ = &terms;
  warps_ = static_cast<unsigned>(terms.grid->block_needs.warps);
  memory.begin(*this, is_alone_ = false);
  for (std::unique_ptr<UntimedBlock>& block : std::exchange(blocks, {})) {
    if (block->is_dormant || tally.fault) {
      blocks.push_back(std::move(block));
    } else {
      give_turn(std::move(block), terms.quota);
    }
  }
  const std::size_t most_kept = blocks.size() + postponed_.size() + places;
  const unsigned together = terms.grid->cluster_blocks;
  while (!fresh.empty() && blocks.size() + postponed_.size() + together <= most_kept &&
         (terms.starts_all || postponed_.size() < most_postponed) && !tally.fault) {
    while (starting_.size() < together) starting_.push_back(start_block());
    for (std::unique_ptr<UntimedBlock>& block : starting_) {
      const UntimedBlock& started = *block;
      give_turn(std::move(block), terms.fresh_quota);
      tally.fresh_lengths += started.length;
    }
    starting_.clear();
  }
}

void Strand::run_alone() {
  if (postponed_.empty()) return;
  memory.begin(*this, is_alone_ = true);
  for (std::unique_ptr<UntimedBlock>& block : postponed_) {
    const UntimedBlock& own = *block;
    const std::uint64_t before = own.length;
    const bool is_fresh = before <= static_cast<std::uint64_t>(terms_->fresh_quota);
    run(std::move(block));
    if (is_fresh) tally.fresh_lengths += own.length - before;
  }
  postponed_.clear();
}

std::unique_ptr<UntimedBlock> Strand::start_block() {
  if (spare.empty())
    spare.push_back(
        std::make_unique<UntimedBlock>(UntimedBlock{terms_->grid->source->make_block()}));
  std::unique_ptr<UntimedBlock> block = std::move(spare.back());
  spare.pop_back();
  const std::uint64_t index = fresh.front().first++;
  if (--fresh.front().count == 0) fresh.pop_front();
  block->sm = static_cast<unsigned>(index % shared_.settings.sms);
  block->turn.blocked = block->turn.finished = 0;
  block->turn.left = {};
  block->length = 0;
  block->least_time = 0;
  block->source->start(index, block->sm);
  return block;
}

// A warp that has run over its quota, or has slept, makes up for that.
void Strand::give_turn(std::unique_ptr<UntimedBlock> block, std::int32_t quota) {
  simt::UntimedTurn& turn = block->turn;
  block->impatient = std::exchange(block->suspended, 0);
  std::int32_t deepest = 0;
  for (std::int32_t& left : turn.left) {
    deepest = std::min(deepest, left);
    left = std::min(left, 0) + quota;
  }
  tally.longest = std::max<std::int64_t>(tally.longest, std::min(-deepest, quota));
  turn.ready = ~std::uint32_t{0} >> (32 - warps_) & ~(turn.finished | turn.blocked | turn.stopped);
  run(std::move(block));
}

void Strand::run(std::unique_ptr<UntimedBlock> owned) {
  UntimedBlock& block = *owned;
  simt::UntimedTurn& turn = block.turn;
  const simt::PerLane<std::int32_t> before = turn.left;
  turn.memory = &memory;
  memory.log.sm = static_cast<std::uint16_t>(block.sm);
  do {
    needs_solitude_ = false;
    if (turn.ready != 0) block.source->run_untimed(turn);
    for_each_bit(turn.stopped & ~block.stalled, [&](unsigned warp) {
      if (tally.fault || !perform_event(block, warp)) return;
      turn.stopped &= ~(1U << warp);
      turn.ready |= 1U << warp;
    });
  } while (turn.ready != 0 && !tally.fault);

  std::int32_t longest = 0;
  for (unsigned warp = 0; warp < simt::warp_size; ++warp)
    longest = std::max(longest, before[warp] - turn.left[warp]);
  const InstructionCounts counts = block.source->take_counts();
  memory.work.warp_instructions += counts.warp_instructions;
  memory.work.thread_instructions += counts.thread_instructions;
  block.length += static_cast<std::uint64_t>(longest);
  // Events and sleeps have cost a warp more than the cycle that is all an instruction is sure to
  // take.
  block.least_time += std::min<Cycle>(longest, static_cast<Cycle>(counts.warp_instructions));
  tally.least_time = std::max(tally.least_time, block.least_time);
  tally.longest = std::max<std::int64_t>(tally.longest, longest);

  const std::uint32_t unfinished = ~std::uint32_t{0} >> (32 - warps_) & ~turn.finished;
  if (unfinished != 0 && unfinished == turn.blocked && !tally.fault)
    tally.fault = {.kind = FaultKind::deadlock, .message = block.source->describe_wait()};
  if (unfinished == 0 && block.all_waits == 0) {
    ++tally.retired;
    tally.retired_lengths += block.length;
    return spare.push_back(std::move(owned));
  }
  if (needs_solitude_ && !tally.fault) return postponed_.push_back(std::move(owned));
  block.is_dormant = block.all_waits > 0;
  for_each_bit(unfinished & ~turn.blocked & ~turn.stopped, [&](unsigned warp) {
    if (turn.stops[warp] != simt::Stop::awaiting_data || block.waits[warp] == 0)
      block.is_dormant = false;
  });
  block.dormant_since = terms_->now;
  blocks.push_back(std::move(owned));
}

bool Strand::perform_event(UntimedBlock& block, unsigned warp) {
  WarpSource& source = block.source->warp(warp);
  simt::UntimedTurn& turn = block.turn;
  const simt::Stop stop = turn.stops[warp];
  if (stop == simt::Stop::memory) return access_memory(block, warp);
  if (stop == simt::Stop::signal) return signal(block, warp);
  if (stop == simt::Stop::fault) tally.fault = source.fault();
  if (stop == simt::Stop::fault || block.waits[warp] > 0) return false;
  if (stop == simt::Stop::fence) {  // after which all must see what came before it
    needs_solitude_ |= !is_alone_;
    if (is_alone_) forget_lines();
    return is_alone_;
  }
  if (stop == simt::Stop::clock) {
    const Cycle cycle =
        terms_->now + cycles_per_instruction * std::max(terms_->quota - turn.left[warp], 0);
    source.read_clock(static_cast<std::uint64_t>(cycle),
                      static_cast<std::uint64_t>(shared_.clock.time_of(cycle) / 1ns));
  } else if (stop == simt::Stop::sleep) {
    const Cycle cycles = shared_.clock.cycle_at(source.sleep_nanoseconds() * 1ns);
    turn.left[warp] -= static_cast<std::int32_t>(cycles / cycles_per_instruction);
    block.least_time += cycles / warps_;
  } else {
    if (stop == simt::Stop::barrier) ++memory.work.barrier_arrivals;
    turn.release(source.synchronize());
  }
  return true;
}

// Only plain loads may pass those that wait, and only they let their warp go on meanwhile.
bool Strand::access_memory(UntimedBlock& block, unsigned warp) {
  WarpSource& source = block.source->warp(warp);
  const std::uint32_t bit = 1U << warp;
  const bool has_begun = (block.begun & bit) != 0;
  simt::MemoryAccess& access = has_begun ? *block.accesses[warp] : scratch_;
  if (!has_begun) {
    access.clear_notes();
    if (!source.begin_access(access)) {
      tally.fault = source.fault();
      return false;
    }
    block.turn.left[warp] -= instructions_per_event;
  }
  block.begun &= ~bit;
  const bool is_plain_load = access.kind == simt::AccessKind::load && !is_strong(access) &&
                             !access.copies.commits && !access.copies.waits;
  const bool may_go = block.waits[warp] == 0 || is_plain_load;
  if (may_go && access.space != simt::Space::global) return true;
  if (may_go && memory.perform(access)) {
    if (access.returns_data()) source.finish_access(access);
    if (access.returns_data() && is_strong(access) && access.lanes != 0 &&
        terms_->grid->source->shape().may_wait)
      block.least_time += shared_.cycles(shared_.settings.l2_cache.latency) / 4 / warps_;
    return true;
  }
  if (may_go && is_alone_) {
    const bool goes_on = is_plain_load && !access.copies.joins;
    if (goes_on) source.defer(access);
    if (!goes_on) block.stalled |= bit;
    send_far(block, warp, access);
    return goes_on;
  }
  needs_solitude_ |= may_go;
  keep(block, warp, access);
  return false;
}

void Strand::keep(UntimedBlock& block, unsigned warp, const simt::MemoryAccess& access) const {
  block.begun |= 1U << warp;
  if (&access != &scratch_) return;
  block.accesses.resize(warps_);
  if (!block.accesses[warp]) block.accesses[warp] = std::make_unique<simt::MemoryAccess>();
  *block.accesses[warp] = access;
}

void Strand::send_far(UntimedBlock& block, unsigned warp, const simt::MemoryAccess& access) {
  ++block.waits[warp];
  ++block.all_waits;
  memory.note_elsewhere(access);
  const std::uint64_t withdrawals = pages_.withdrawals();
  far_.start(*terms_->grid->table, block.sm, access,
             [&block, warp, terms = terms_, &shared = shared_](
                 const simt::MemoryAccess& done, const FarAccesses::Outcome& outcome) {
               WarpSource& source = block.source->warp(warp);
               Grid& grid = *terms->grid;
               if (const auto& failure = outcome.failure)
                 grid.fail(source, done, failure->lane, failure->kind, failure->reason);
               if (done.returns_data() && !grid.fault) source.finish_access(done);
               if (done.bulk.copy != 0 && !grid.fault) source.end_bulk_access(done.bulk.copy, 0);
               grid.work.remote_sectors += outcome.remote_sectors;
               --block.waits[warp];
               --block.all_waits;
               // Half, since queues and batches of faults form otherwise here than in a timed run.
               if (std::exchange(block.is_dormant, false))
                 block.least_time += (shared.now() - block.dormant_since) / 2;
               if (const std::uint32_t bit = block.stalled & 1U << warp) {
                 block.stalled &= ~bit;
                 block.turn.stopped &= ~bit;
                 block.turn.ready |= bit;
               }
               terms->on_answer();
             });
  if (pages_.withdrawals() != withdrawals) memory.forget_pages();
  if (terms_->grid->fault) tally.fault = terms_->grid->fault;
}

}  // namespace uvasim::gpu
