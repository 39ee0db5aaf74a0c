#include "sim/ptx/inspect/barriers.hpp"

#include <algorithm>

#include "sim/ptx/analysis/flow_graph.hpp"
#include "sim/ptx/block.hpp"
#include "sim/ptx/link/program.hpp"

namespace uvasim::ptx {
namespace {

std::vector<std::uint32_t> successors_of(const Program& program, const Instruction& instruction) {
  std::vector<std::uint32_t> next;
  if (instruction.effect == Effect::branch) next = {instruction.target};
  if (instruction.effect == Effect::indexed_branch)
    next = program.branch_tables[instruction.target];
  if (instruction.guarded || !ends_block(instruction.effect)) next.push_back(instruction.index + 1);
  std::erase_if(next, [&](std::uint32_t index) { return index >= program.code.size(); });
  return next;
}

}  // namespace

std::uint32_t barriers_used(const Kernel& kernel) {
  const std::vector<Constant>& constants = kernel.program->constants_in(Bank::launch);
  std::uint64_t used = 0;
  for (const Instruction& instruction : kernel.program->code) {
    if (instruction.effect != Effect::barrier) continue;
    const Location id = instruction.sources[0];
    const auto constant = std::ranges::find(constants, id.offset, &Constant::offset);
    const bool is_zero = constant == constants.end();
    if (id.bank != Bank::launch || (!is_zero && !constant->operand.is_immediate())) {
      return Block::barrier_count;
    }
    used = std::max(used, is_zero ? 1 : constant->operand.value + 1);
  }
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(used, Block::barrier_count));
}

std::vector<bool> instructions_past(const Kernel& kernel, std::uint32_t barrier) {
  const Program& program = *kernel.program;
  Edges forwards(program.code.size());
  Edges backwards(program.code.size());
  for (const Instruction& instruction : program.code) {
    forwards[instruction.index] = successors_of(program, instruction);
    for (const std::uint32_t next : forwards[instruction.index]) {
      backwards[next].push_back(instruction.index);
    }
  }
  std::vector<bool> past(program.code.size());
  std::vector<bool> before(program.code.size());
  walk_from(barrier, forwards, past);
  for (const std::uint32_t index : walk_from(barrier, backwards, before)) past[index] = false;
  return past;
}

}  // namespace uvasim::ptx
