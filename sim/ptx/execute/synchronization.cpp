#include <fmt/core.h>

#include <bit>

#include "sim/ptx/async/team.hpp"
#include "sim/ptx/block.hpp"
#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/warp.hpp"

namespace uvasim::ptx {
namespace {

/// The operands of a barrier instruction, as its first lane gives them.
struct BarrierOperands {
  BarrierOperands(const Instruction& barrier, const Context& context, LaneMask lanes)
      : id(Lanes<u32>(context, barrier.sources[0])[first_lane(lanes)]),
        threads(Lanes<u32>(context, barrier.sources[1])[first_lane(lanes)]) {}

  std::uint32_t id;
  std::uint32_t threads;  // zero for the whole block
};

unsigned count_of(LaneMask lanes) { return static_cast<unsigned>(std::popcount(lanes)); }

bool same_collective(const Instruction& a, const Instruction& b) {
  return a.handlers.run == b.handlers.run && a.mode.variant == b.mode.variant &&
         a.mode.type == b.mode.type;
}

}  // namespace

std::uint32_t Warp::synchronize() {
  if (event_lanes_ == 0) return 0;
  if (event_->effect == Effect::exit) return exit();
  Path& path = paths_.current();
  if (path.lanes != event_lanes_) send(path.lanes & ~event_lanes_, path.pc);
  path.state = Path::State::at_barrier;
  return arrive_if_all_wait();
}

std::uint32_t Warp::exit() {
  live_ &= ~event_lanes_;
  paths_.remove(event_lanes_, 0);
  if (block_->team_) block_->team_->note_exit(index_, event_lanes_, finished());
  if (event_->skips_ret) {  // all the lanes would have met there, and executed it once
    block_->counts_.thread_instructions += count_of(event_lanes_);
    block_->counts_.warp_instructions += finished() ? 1 : 0;
  }
  return finished() ? block_->retire_warp() : arrive_if_all_wait();
}

void Warp::check_barrier() const {
  if (event_lanes_ == 0) return;
  const BarrierOperands barrier(*event_, context_, event_lanes_);
  if (barrier.id < Block::barrier_count && barrier.threads % warp_size == 0) return;
  throw WarpFault{
      FaultKind::trap, event_->index, first_lane(event_lanes_),
      barrier.id >= Block::barrier_count
          ? fmt::format("there is no barrier {}; they are numbered 0 to 15", barrier.id)
          : fmt::format("a barrier counts whole warps, not {} threads", barrier.threads)};
}

/// A barrier counts a warp once every one of its threads has come to it or exited.
std::uint32_t Warp::arrive_if_all_wait() {
  Block::Arrivals arrival{.warps = 1};
  LaneMask waiting = 0;
  std::uint32_t id = 0;
  paths_.for_each([&](const Path& path) {
    if (path.state != Path::State::at_barrier) return;
    const Instruction& instruction = code_[path.pc - 1];
    const Context context = context_at(path.frame.depth);
    const BarrierOperands barrier(instruction, context, path.lanes);
    if (waiting != 0 && barrier.id != id) return;
    id = barrier.id;
    waiting |= path.lanes;
    arrival.needed_warps = barrier.threads / warp_size;
    const bool only_arrives = instruction.mode.variant == 1;
    if (!only_arrives) arrival.waiting = 1U << index_;
    if (instruction.result_count == 0) return;
    arrival.threads += count_of(path.lanes);
    arrival.true_threads += count_of(path.lanes & read_predicate(context, instruction.sources[2]));
  });
  if (waiting != live_) return 0;
  arrived_ = true;
  if (arrival.waiting == 0) leave_barrier(0, 0);
  return block_->arrive(id, arrival);
}

void Warp::leave_barrier(std::uint32_t true_threads, std::uint32_t threads) {
  arrived_ = false;
  paths_.for_each([&](Path& path) {
    if (path.state != Path::State::at_barrier) return;
    path.state = Path::State::ready;
    const Instruction& barrier = code_[path.pc - 1];
    if (barrier.result_count == 0) return;
    const bool all = true_threads == threads;
    const std::uint32_t result = barrier.mode.combine == Combine::all ? u32{all} : true_threads;
    const Context context = context_at(path.frame.depth);
    for_each_bit(path.lanes,
                 [&](unsigned lane) { write_lane(context, barrier.results[0], lane, result); });
    if (watch_ && barrier.steers) watch_->note_results(barrier, context, path.lanes);
  });
  if (!paths_.converged()) paths_.merge();
}

std::vector<Warp::Wait> Warp::waits() const {
  std::vector<Wait> waits;
  paths_.for_each([&](const Path& path) {
    if (path.state == Path::State::at_collective) waits.push_back({path.pc - 1, path.lanes});
    if (path.state != Path::State::at_barrier) return;
    const BarrierOperands barrier(code_[path.pc - 1], context_at(path.frame.depth), path.lanes);
    waits.push_back({path.pc - 1, path.lanes, barrier.id, barrier.threads});
  });
  return waits;
}

LaneMask Warp::members_of(const Instruction& collective, const Context& context,
                          LaneMask lanes) const {
  const Lanes<u32> named(context, collective.sources[collective.source_count - 1U]);
  LaneMask members = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    members |= named[lane] & spread<u32>(lanes, lane);
  return members & live_;
}

/// Carries out each collective whose members have all come to one like it, on whatever paths.
void Warp::meet() {
  if (!may_meet_) return;
  may_meet_ = false;
  bool met = false;
  paths_.for_each([&](const Path& host) {
    if (host.state != Path::State::at_collective) return;
    const Instruction& model = code_[host.pc - 1];
    LaneMask needed = host.lanes;
    LaneMask present = 0;
    for (LaneMask before = ~present; before != present;) {
      before = present;
      paths_.for_each([&](const Path& path) {
        if (path.state != Path::State::at_collective || (path.lanes & needed) == 0) return;
        const Instruction& own = code_[path.pc - 1];
        if (!same_collective(own, model)) return;
        const Context context = context_at(path.frame.depth);
        needed |= members_of(own, context, guarded_lanes(own, context, path.lanes));
        present |= path.lanes;
      });
    }
    if ((needed & ~present) == 0) {
      execute_together(model, present);
      met = true;
    } else {
      may_meet_ = true;
    }
  });
  if (met) paths_.merge();  // an .aligned instruction may follow
}

/// Each path has its own operands, so they are gathered into a frame of their own and back.
void Warp::execute_together(Instruction joint, LaneMask present) {
  std::array<Slot, std::size_t{2} * (Instruction::max_sources + Instruction::max_results)> frame{};
  Context scratch = context_;
  scratch.banks[0] = frame[0].bytes.data();
  std::uint32_t offset = 0;
  const auto move_to_scratch = [&](Location& at) {
    at = {std::exchange(offset, offset + 2 * std::uint32_t{sizeof(Slot)}), Bank::frame, at.width};
  };
  std::ranges::for_each(joint.sources, move_to_scratch);
  std::ranges::for_each(joint.results, move_to_scratch);

  LaneMask active = 0;
  const auto for_each_member = [&](auto visit) {
    paths_.for_each([&](Path& path) {
      if (path.state != Path::State::at_collective || (path.lanes & present) == 0) return;
      visit(path, code_[path.pc - 1], context_at(path.frame.depth));
    });
  };
  for_each_member([&](const Path& path, const Instruction& own, const Context& context) {
    active |= guarded_lanes(own, context, path.lanes);
    for_each_bit(path.lanes, [&](unsigned lane) {
      for (unsigned index = 0; index < own.source_count; ++index) {
        write_lane(scratch, joint.sources[index], lane,
                   read_lane(context, own.sources[index], lane));
      }
    });
  });
  joint.handlers.run(joint, scratch, active);
  for_each_member([&](Path& path, const Instruction& own, const Context& context) {
    for_each_bit(path.lanes & active, [&](unsigned lane) {
      for (unsigned index = 0; index < own.result_count; ++index) {
        write_lane(context, own.results[index], lane,
                   read_lane(scratch, joint.results[index], lane));
      }
    });
    path.state = Path::State::ready;
  });
}

}  // namespace uvasim::ptx
