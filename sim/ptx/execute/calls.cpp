#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "sim/base/units.hpp"
#include "sim/ptx/block.hpp"
#include "sim/ptx/execute/launch_values.hpp"
#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/link/program.hpp"
#include "sim/ptx/warp.hpp"

namespace uvasim::ptx {
namespace {

constexpr unsigned max_call_depth = 1024;
constexpr std::uint64_t max_stack_bytes = 1 * MiB;

/// A caller's or a callee's registers and stack.
struct Side {
  Context context;
  std::uint32_t stack_base;

  std::byte* at(const Argument& argument, unsigned lane, std::size_t offset) const {
    if (argument.on_stack)
      return context.local_at(lane, std::size_t{stack_base} + argument.offset + offset);
    const std::size_t lane_bytes = argument.location.width == Width::word ? 4 : 8;
    return context.address_of(argument.location) + lane * lane_bytes + offset;
  }
};

void pass(const Side& from, const std::vector<Argument>& sent, const Side& to,
          const std::vector<Argument>& received, LaneMask lanes) {
  for (std::size_t index = 0; index < sent.size(); ++index) {
    const Argument& source = sent[index];
    const Argument& target = received[index];
    const std::size_t bytes = std::min(source.bytes, target.bytes);
    const bool in_words = (bytes | source.offset | target.offset) % 4 == 0;
    for_each_bit(lanes, [&](unsigned lane) {
      if (!source.on_stack && !target.on_stack) {
        return write_lane(to.context, target.location, lane,
                          read_lane(from.context, source.location, lane));
      }
      for (std::size_t done = 0; done < bytes; done += in_words ? 4 : 1) {
        if (in_words) {
          std::memcpy(to.at(target, lane, done), from.at(source, lane, done), 4);
        } else {
          *to.at(target, lane, done) = *from.at(source, lane, done);
        }
      }
    });
  }
}

}  // namespace

bool Warp::reserve(const Frame& frame) {
  const std::size_t slots = std::max(
      registers_.size(), std::size_t{program_->slots_in(Bank::frame)} * (frame.depth + 1U));
  const std::size_t local = std::max(local_.size(), std::size_t{stack_end(frame)} * warp_size);
  const std::size_t growth = (slots - registers_.size()) * sizeof(Slot) + local - local_.size();
  if (growth == 0) return true;
  if (!block_->values_->budget.charge(growth)) return false;
  registers_.resize(slots);
  local_.resize(local);
  context_.local = local_.data();
  return true;
}

Context Warp::context_at(unsigned depth) const {
  Context context = context_;
  context.banks[0] = registers_[std::size_t{depth} * program_->slots_in(Bank::frame)].bytes.data();
  return context;
}

std::uint32_t Warp::stack_end(const Frame& frame) const {
  const std::uint32_t end = frame.stack_base + program_->routines[frame.function].stack_bytes;
  return frame.depth < stack_ends_.size() ? std::max(end, stack_ends_[frame.depth]) : end;
}

void Warp::enter_frame() {
  const Frame& frame = paths_.current().frame;
  context_.banks[0] = context_at(frame.depth).banks[0];
  context_.local_bytes = stack_end(frame);
}

void Warp::grow_stack(const Instruction& instruction, LaneMask lanes) {
  const Frame& frame = paths_.current().frame;
  stack_ends_.resize(std::max<std::size_t>(stack_ends_.size(), frame.depth + 1U));
  std::uint32_t& end = stack_ends_[frame.depth];
  for_each_bit(lanes, [&](unsigned lane) {
    const u64 top = read_lane(context_, instruction.sources[0], lane);
    if (top <= max_stack_bytes) {
      end = std::max(end, static_cast<std::uint32_t>(round_up(top, program_->stack_alignment)));
      if (reserve(frame)) return;
    }
    throw WarpFault{FaultKind::illegal_address, instruction.index, lane,
                    "the stack overflows in alloca"};
  });
  enter_frame();
}

void Warp::call(const Instruction& instruction, LaneMask lanes) {
  if (lanes == 0) return;
  const CallSite& site = program_->calls[instruction.target];
  paths_.wait_at(instruction.index + 1);
  while (lanes != 0) {
    const LaneMask group =
        site.callee
            ? lanes
            : lanes & lanes_like(Lanes<u64>(context_, instruction.sources[0]), first_lane(lanes));
    paths_.fork(enter(site.callee ? *site.callee : find_callee(instruction, first_lane(group)),
                      instruction, group));
    enter_frame();  // the registers may have moved
    lanes &= ~group;
  }
  paths_.current().state = Path::State::ended;
}

std::uint16_t Warp::find_callee(const Instruction& call, unsigned lane) const {
  const std::uint64_t address = read_lane(context_, call.sources[0], lane);
  const std::vector<Routine>& routines = program_->routines;
  const auto found =
      std::ranges::find(routines.begin() + 1, routines.end(), address, &Routine::address);
  const Arguments& given = program_->calls[call.target].arguments;
  if (found == routines.end() || found->arguments.parameters.size() != given.parameters.size() ||
      found->arguments.results.size() != given.results.size()) {
    throw WarpFault{
        FaultKind::illegal_address, call.index, lane,
        fmt::format("there is no function with this call's signature at {:#x}", address), address};
  }
  return static_cast<std::uint16_t>(found - routines.begin());
}

Path Warp::enter(std::uint16_t function, const Instruction& call, LaneMask lanes) {
  const Frame caller = paths_.current().frame;
  const Routine& routine = program_->routines[function];
  const Frame callee{static_cast<std::uint16_t>(caller.depth + 1), function, context_.local_bytes,
                     caller.stack_base, call.index};
  if (callee.depth > max_call_depth || callee.stack_base + routine.stack_bytes > max_stack_bytes ||
      !reserve(callee)) {
    throw WarpFault{FaultKind::illegal_address, call.index, first_lane(lanes),
                    fmt::format("the stack overflows, {} calls deep", callee.depth)};
  }
  const Side inside{context_at(callee.depth), callee.stack_base};
  pass({context_at(caller.depth), caller.stack_base},
       program_->calls[call.target].arguments.parameters, inside, routine.arguments.parameters,
       lanes);
  write_lanes(inside.context, routine.stack_pointer, lanes,
              [&](unsigned /*lane*/) { return u64{callee.stack_base}; });
  return {.pc = routine.entry, .lanes = lanes, .frame = callee};
}

void Warp::return_from_call(LaneMask lanes) {
  const Frame callee = paths_.current().frame;
  const CallSite& site = program_->calls[code_[callee.call].target];
  pass({context_, callee.stack_base}, program_->routines[callee.function].arguments.results,
       {context_at(callee.depth - 1U), callee.caller_stack_base}, site.arguments.results, lanes);
  paths_.remove(lanes, callee.depth);
}

}  // namespace uvasim::ptx
