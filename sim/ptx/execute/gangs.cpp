// Untimed execution. Warps that are at the same instruction with all of their lanes run as a gang,
// which takes each instruction up once for all of them.

#include <algorithm>
#include <cstring>

#include "sim/ptx/block.hpp"
#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/link/program.hpp"
#include "sim/ptx/simt/direct_memory.hpp"

namespace uvasim::ptx {

class Gangs {
 public:
  Gangs(Block& block, simt::UntimedTurn& turn)
      : block_(block),
        turn_(turn),
        memory_(*turn.memory),
        program_(*block.launch().kernel->program),
        most_(std::clamp<std::size_t>(register_slots / program_.slots_in(Bank::frame), 2,
                                      most_members)) {}

  void run() {
    while (turn_.ready != 0) {
      const unsigned first = first_lane(turn_.ready);
      Warp& lead = block_.warps_[first];
      if (turn_.left[first] <= 0 && !lead.finished()) {
        turn_.end(first, Stop::branch);
      } else if (lead.prepare() && is_whole(lead)) {
        gather(lead.paths_.current().pc);
        run_gang();
      } else {
        run_alone(lead);
      }
    }
  }

 private:
  using Stop = simt::Stop;
  static constexpr std::size_t most_members = 16;
  // A gang's registers are to stay in the host's first cache.
  static constexpr std::size_t register_slots = 36 * KiB / sizeof(Slot);

  static bool is_whole(const Warp& warp) {
    const Path& path = warp.paths_.current();
    return path.lanes == simt::all_lanes && path.can_run() && warp.paths_.converged() &&
           warp.deferred_.empty() && !warp.watch_;
  }

  void gather(std::uint32_t pc) {
    size_ = 0;
    left_ = std::numeric_limits<std::int32_t>::max();
    for (std::uint32_t others = turn_.ready; others != 0 && size_ < most_; others &= others - 1) {
      Warp& warp = block_.warps_[first_lane(others)];
      if (warp.paths_.current().pc != pc || !is_whole(warp) || turn_.left[warp.index_] <= 0)
        continue;
      left_ = std::min(left_, turn_.left[warp.index_]);
      warp.context_.observer = nullptr;
      warps_[size_] = &warp;
      contexts_[size_++] = &warp.context_;
    }
  }

  /// Until its members part, or have something else than a plain access or a branch to do.
  void run_gang() {
    const Instruction* const code = program_.code.data();
    std::uint32_t begin = warps_[0]->paths_.current().pc;
    std::int32_t executed = 0;
    std::uint64_t written = 0;
    std::uint32_t done = 0;  // the members that have carried out the last instruction
    const Instruction* last = nullptr;
    try {
      for (;;) {
        last = &code[code[begin].run_last];
        for (const Instruction* next = &code[begin]; next != last;) next = execute(*next);
        executed += static_cast<std::int32_t>(last->index + 1 - begin);
        const std::uint32_t next = pass(*last, executed < left_, done);
        if (next == no_instruction) break;
        written += program_.written_before[last->index + 1] - program_.written_before[begin];
        begin = next;
      }
    } catch (WarpFault& fault) {
      warps_[member_]->halt(std::move(fault));
      return turn_.end(warps_[member_]->index_, Stop::fault);
    }
    block_.counts_.warp_instructions += written * size_;
    block_.counts_.thread_instructions += written * size_ * warp_size;
    for (std::size_t member = 0; member < size_; ++member) {
      Warp& warp = *warps_[member];
      turn_.left[warp.index_] -= executed;
      if ((done >> member & 1) != 0) {
        warp.advance(begin, last->index + 1);
      } else {
        conclude(warp, begin, *last);
      }
    }
  }

  /// Gives the next that it has not executed.
  const Instruction* execute(const Instruction& instruction) {
    if (instruction.ganged > 0) {
      instruction.handlers.together({&instruction, instruction.ganged}, {contexts_.data(), size_});
      return &instruction + instruction.ganged;
    }
    const std::uint32_t copiers = is_plain_load(instruction) ? alike(instruction) : 0;
    for (member_ = 0; member_ < size_; ++member_) {
      Context& context = *contexts_[member_];
      if ((copiers >> member_ & 1) != 0) {
        copy_results(instruction, context);
      } else {
        instruction.handlers.run(instruction, context,
                                 guarded_lanes(instruction, context, simt::all_lanes));
      }
    }
    return &instruction + 1;
  }

  /// Gives the instruction at which all go on after a run's last, if they do so together.
  std::uint32_t pass(const Instruction& last, bool may_branch, std::uint32_t& done) {
    if (last.handlers.direct != nullptr) {
      done = access(last);
      if (done != (1U << size_) - 1) return no_instruction;
      done = 0;
      return last.index + 1;
    }
    if (!may_branch || (last.effect != Effect::branch && last.effect != Effect::exit))
      return no_instruction;
    LaneMask in_any = 0;
    LaneMask in_all = simt::all_lanes;
    for (std::size_t member = 0; member < size_; ++member) {
      const LaneMask lanes = guarded_lanes(last, *contexts_[member], simt::all_lanes);
      in_any |= lanes;
      in_all &= lanes;
    }
    if (in_any == 0) return last.index + 1;
    return in_all == simt::all_lanes && last.effect == Effect::branch ? last.target
                                                                      : no_instruction;
  }

  /// Returns the members that have carried it out.
  std::uint32_t access(const Instruction& instruction) {
    const std::uint32_t copiers = is_plain_load(instruction) ? alike(instruction) : 0;
    const std::uint64_t sectors = memory_.work.load_sectors;
    const std::uint64_t remote = memory_.work.remote_sectors;
    std::uint32_t done = access(instruction, *contexts_[0], simt::all_lanes) ? 1 | copiers : 0;
    if (done > 1) {
      const auto times = static_cast<unsigned>(std::popcount(copiers));
      memory_.work.load_sectors += (memory_.work.load_sectors - sectors) * times;
      memory_.work.remote_sectors += (memory_.work.remote_sectors - remote) * times;
    }
    for (std::size_t member = 1; member < size_; ++member) {
      if ((done >> member & 1) != 0) {
        copy_results(instruction, *contexts_[member]);
      } else if (access(instruction, *contexts_[member], simt::all_lanes)) {
        done |= 1U << member;
      }
    }
    return done;
  }

  bool access(const Instruction& instruction, Context& context, LaneMask lanes) {
    lanes = guarded_lanes(instruction, context, lanes);
    return lanes == 0 || instruction.handlers.direct(instruction, context, lanes, memory_);
  }

  static bool is_plain_load(const Instruction& instruction) {
    return instruction.effect == Effect::load && !instruction.guarded &&
           instruction.lists == nullptr && instruction.source_count == 1 &&
           instruction.mode.space != StateSpace::argument;
  }

  /// The later members that would load from where the first does.
  std::uint32_t alike(const Instruction& load) const {
    const Location address = load.sources[0];
    const std::byte* model = contexts_[0]->address_of(address);
    std::uint32_t members = 0;
    for (std::size_t member = 1; member < size_; ++member) {
      const std::byte* own = contexts_[member]->address_of(address);
      if (std::memcmp(own, model, 4) != 0 || std::memcmp(own, model, size_of(address)) != 0) break;
      members |= 1U << member;
    }
    return members;
  }

  void copy_results(const Instruction& load, const Context& to) const {
    for (const Location result : std::span(load.results).first(load.result_count)) {
      if (result.width == Width::predicate) continue;  // stands for one that is not wanted
      const std::byte* from = contexts_[0]->address_of(result);
      std::memcpy(to.address_of(result), from, sizeof(Slot));
      if (result.width == Width::double_word)
        std::memcpy(to.address_of(result) + sizeof(Slot), from + sizeof(Slot), sizeof(Slot));
    }
  }

  static std::size_t size_of(Location at) {
    return static_cast<std::size_t>(at.width) * sizeof(Slot);
  }

  void conclude(Warp& warp, std::uint32_t begin, const Instruction& last) {
    try {
      settle(warp, warp.conclude(begin, last));
    } catch (WarpFault& fault) {
      warp.halt(std::move(fault));
      turn_.end(warp.index_, Stop::fault);
    }
  }

  void run_alone(Warp& warp) {
    const Run run = warp.run(nullptr);
    turn_.left[warp.index_] -= static_cast<std::int32_t>(run.end - run.begin);
    if (run.stop == Stop::memory && warp.event_->handlers.direct != nullptr &&
        warp.deferred_.empty() && !warp.watch_ &&
        access(*warp.event_, warp.context_, warp.event_lanes_))
      return;
    settle(warp, run.stop);
  }

  void settle(Warp& warp, Stop stop) {
    // No other warp may get past a barrier while a load from before it has yet to happen.
    if ((stop == Stop::barrier || stop == Stop::exit) && warp.deferred_.empty()) {
      if (stop == Stop::barrier) ++memory_.work.barrier_arrivals;
      turn_.release(warp.synchronize());
      if (warp.finished() || warp.arrived_)
        turn_.end(warp.index_, warp.finished() ? Stop::finished : Stop::blocked);
    } else if (stop != Stop::branch && (stop != Stop::signal || warp.event_lanes_ != 0)) {
      turn_.end(warp.index_, stop);
    }
  }

  Block& block_;
  simt::UntimedTurn& turn_;
  simt::DirectMemory& memory_;
  const Program& program_;
  std::size_t most_;

  std::array<Warp*, most_members> warps_;
  std::array<Context*, most_members> contexts_;
  std::size_t size_ = 0;
  std::size_t member_ = 0;  // that is executing on its own, and so may fault
  std::int32_t left_ = 0;   // of the member that has least
};

void Block::run_untimed(simt::UntimedTurn& turn) { Gangs(*this, turn).run(); }

}  // namespace uvasim::ptx
