#include "sim/ptx/warp.hpp"

#include <algorithm>
#include <bit>

#include "sim/ptx/async/team.hpp"
#include "sim/ptx/block.hpp"
#include "sim/ptx/execute/launch_values.hpp"
#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/link/program.hpp"

namespace uvasim::ptx {
namespace {

using simt::Stop;

bool touches(const Instruction& instruction, Location reg) {
  const auto same = [&](Location other) {
    return other.offset == reg.offset && other.bank == Bank::frame;
  };
  if (const OperandLists* lists = instruction.lists) {
    return std::ranges::any_of(lists->sources, same) || std::ranges::any_of(lists->results, same);
  }
  return std::ranges::any_of(instruction.sources, same) ||
         std::ranges::any_of(instruction.results, same);
}

}  // namespace

Warp::Warp(Block& block, unsigned index)
    : code_(block.launch().kernel->program->code.data()),
      block_(&block),
      program_(block.launch().kernel->program.get()),
      index_(static_cast<std::uint8_t>(index)) {
  const std::uint64_t threads = block.launch().block.volume() - std::uint64_t{index} * warp_size;
  existing_ = threads >= warp_size ? simt::all_lanes : lane_bits[threads] - 1;
  context_.banks = {nullptr, block.values_->launch_bank(),
                    reinterpret_cast<std::byte*>(block.bank_.data()),
                    block.values_->warp_bank(index)};
  context_.memory = &block.memory_;
  context_.warp = index;
  if (reserve({})) enter_frame();
}

void Warp::start() {
  live_ = existing_;
  paths_.start(live_);
  deferred_.clear();
  stack_ends_.clear();
  watch_.reset();
  arrived_ = faulted_ = false;
  if (registers_.empty()) {
    return halt(
        {.kind = FaultKind::out_of_memory,
         .message = "the registers and local memory of the resident threads need more than 2 GiB"});
  }
  enter_frame();
}

Run Warp::run(SharedObserver* observer) {
  if (!prepare()) {
    return {0, 0, faulted_ ? Stop::fault : finished() ? Stop::finished : Stop::blocked};
  }
  context_.observer = observer;
  const std::uint32_t begin = paths_.current().pc;
  try {
    return paths_.converged() && deferred_.empty() && !watch_ ? run_straight() : run_carefully();
  } catch (WarpFault& fault) {
    const Run run{begin, fault.instruction, Stop::fault};
    halt(std::move(fault));
    return run;
  }
}

Run Warp::step(SharedObserver* observer) {
  context_.observer = observer;
  const std::uint32_t begin = paths_.current().pc;
  try {
    return run_carefully(begin + 1);
  } catch (WarpFault& fault) {
    halt(std::move(fault));
    return {begin, begin, Stop::fault};
  }
}

inline Run Warp::run_straight() {
  const std::uint32_t begin = paths_.current().pc;
  const LaneMask lanes = paths_.current().lanes;
  const Instruction* next = &code_[begin];
  for (const Instruction* const last = &code_[next->run_last]; next != last; ++next) {
    next->handlers.run(*next, context_, guarded_lanes(*next, context_, lanes));
  }
  return {begin, next->index + 1, conclude(begin, *next)};
}

/// As run_straight, but also stops at a join, for deferred data, or for lanes on other paths.
Run Warp::run_carefully(std::uint32_t end) {
  Path& path = paths_.current();
  const std::uint32_t begin = path.pc;
  const std::uint32_t last = code_[begin].run_last;
  const bool may_await = !deferred_.empty();
  if (watch_) watch_->is_idle = false;
  for (std::uint32_t pc = begin;; ++pc) {
    if (pc == path.join || pc == end) return {begin, advance(begin, pc), Stop::branch};
    const Instruction& next = code_[pc];
    const LaneMask lanes = guarded_lanes(next, context_, path.lanes);
    if (may_await && awaits_data(next, lanes))
      return {begin, advance(begin, pc), Stop::awaiting_data};
    if (pc == last) return {begin, pc + 1, conclude(begin, next)};
    if (is_collective(next.effect) && (members_of(next, context_, lanes) & ~path.lanes) != 0) {
      path.state = Path::State::at_collective;
      may_meet_ = true;
      return {begin, advance(begin, pc + 1), Stop::branch};
    }
    next.handlers.run(next, context_, lanes);
    if (watch_ && next.steers) watch_->note_results(next, context_, lanes);
  }
}

std::uint32_t Warp::advance(std::uint32_t begin, std::uint32_t end) {
  Path& path = paths_.current();
  const std::uint64_t written = program_->written_before[end] - program_->written_before[begin];
  const int lanes = path.lanes == simt::all_lanes ? int{warp_size} : std::popcount(path.lanes);
  block_->counts_.warp_instructions += written;
  block_->counts_.thread_instructions += written * static_cast<unsigned>(lanes);
  return path.pc = end;
}

Stop Warp::conclude(std::uint32_t begin, const Instruction& last) {
  const LaneMask lanes = guarded_lanes(last, context_, paths_.current().lanes);
  advance(begin, last.index + 1);
  Stop stop = Stop::branch;
  event_ = &last;
  event_lanes_ = lanes;
  if (watch_ && last.effect == Effect::branch && last.target <= last.index && lanes != 0)
    watch_->note_lap(last.index, lanes);
  switch (last.effect) {
    case Effect::branch: branch(last, lanes); break;
    case Effect::indexed_branch: branch_by_index(last, lanes); break;
    case Effect::call: call(last, lanes); break;
    case Effect::grow_stack: grow_stack(last, lanes); break;
    case Effect::ret: return_from_call(lanes); break;
    case Effect::trap:
      if (lanes == 0) break;
      throw WarpFault{FaultKind::trap, last.index, first_lane(lanes), "the thread executed a trap"};
    case Effect::barrier:
      check_barrier();
      stop = Stop::barrier;
      break;
    case Effect::exit: stop = Stop::exit; break;
    case Effect::fence: stop = Stop::fence; break;
    case Effect::signal: stop = Stop::signal; break;
    case Effect::clock: stop = Stop::clock; break;
    case Effect::sleep:
      // A thread that sleeps is waiting for another, unless this is the device library's delay.
      if (last.mode.variant == 0 && !paths_.converged()) impatience_ = patience;
      stop = Stop::sleep;
      break;
    default: stop = Stop::memory;
  }
  return stop;
}

bool Warp::awaits_data(const Instruction& instruction, LaneMask lanes) const {
  const Effect effect = instruction.effect;
  const bool leaves_frame =
      effect == Effect::call || effect == Effect::ret || effect == Effect::exit;
  return std::ranges::any_of(deferred_, [&](const Deferred& access) {
    if ((access.lanes & paths_.current().lanes) == 0) return false;
    const Instruction& load = code_[access.instruction];
    return leaves_frame
               ? (access.lanes & lanes) != 0
               : std::any_of(load.results.begin(), load.results.begin() + load.result_count,
                             [&](Location reg) { return touches(instruction, reg); });
  });
}

bool Warp::begin_access(simt::MemoryAccess& access) {
  access.instruction = event_->index;
  access.frame = paths_.current().frame.depth;
  context_.access = &access;
  try {
    event_->handlers.run(*event_, context_, event_lanes_);
    if (watch_ && event_->steers && access.space != simt::Space::global)
      watch_->note_results(*event_, context_, event_lanes_);
    return true;
  } catch (WarpFault& fault) {
    halt(std::move(fault));
    return false;
  }
}

void Warp::finish_access(const simt::MemoryAccess& access) {
  const Instruction& load = code_[access.instruction];
  Context context = access.bulk.copy != 0 ? context_ : context_at(access.frame);
  context.access = const_cast<simt::MemoryAccess*>(&access);  // which the caller is done with
  if (access.bulk.copy != 0) [[unlikely]]
    return block_->team_->copies.finish_access(context, access);
  load.handlers.inner(load, context, access.lanes);
  if (watch_ && load.steers) watch_->note_results(load, context, access.lanes);
  if (deferred_.empty()) return;
  for (Deferred& entry : deferred_) {
    if (entry.instruction == access.instruction) entry.lanes &= ~access.lanes;
  }
  std::erase_if(deferred_, [](const Deferred& entry) { return entry.lanes == 0; });
}

void Warp::defer(const simt::MemoryAccess& access) {
  if (access.returns_data() && access.lanes != 0 && !access.copies.joins)
    deferred_.push_back({access.instruction, access.lanes});
}

std::optional<simt::Scope> Warp::fence_scope() const {
  return event_lanes_ != 0 ? std::optional(event_->mode.scope) : std::nullopt;
}

void Warp::read_clock(std::uint64_t cycle, std::uint64_t nanoseconds) {
  const auto clock = static_cast<Special>(event_->target);
  std::uint64_t value = clock >= Special::globaltimer ? nanoseconds : cycle;
  if (clock == Special::clock_hi || clock == Special::globaltimer_hi) value >>= 32;
  for_each_bit(event_lanes_,
               [&](unsigned lane) { write_lane(context_, event_->results[0], lane, value); });
  if (watch_ && event_->steers) watch_->note_results(*event_, context_, event_lanes_);
}

std::uint32_t Warp::sleep_nanoseconds() const {
  constexpr std::uint32_t longest = 1'000'000;  // as the manual has it
  const Lanes<u32> times(context_, event_->sources[0]);
  std::uint32_t most = 0;
  for_each_bit(event_lanes_, [&](unsigned lane) { most = std::max(most, times[lane]); });
  return std::min(most, longest);
}

void Warp::watch_for_spinning(bool is_on) {
  if (is_on && watch_) return watch_->renew();
  watch_ = is_on ? std::make_unique<SpinWatch>(program_->code.size()) : nullptr;
}

void Warp::halt(WarpFault fault) {
  fault_ = std::make_unique<WarpFault>(std::move(fault));
  faulted_ = true;
  paths_.current().state = Path::State::ended;
}

simt::Dim3 Warp::thread_index(unsigned lane) const {
  return coordinates_of(index_ * warp_size + lane, block_->launch().block);
}

}  // namespace uvasim::ptx
