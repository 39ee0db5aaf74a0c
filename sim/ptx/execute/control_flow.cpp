#include <fmt/core.h>

#include "sim/ptx/instructions/lanewise.hpp"
#include "sim/ptx/link/program.hpp"
#include "sim/ptx/warp.hpp"

namespace uvasim::ptx {

bool Warp::choose_path() {
  if (faulted_ || arrived_ || finished()) return false;
  do {
    meet();
    if (!paths_.resume() && !paths_.yield()) return false;
  } while (!paths_.current().can_run());
  enter_frame();
  return true;
}

void Warp::diverge(const Instruction& branch) {
  if (paths_.converged()) impatience_ = 0;
  Path& path = paths_.current();
  if (branch.join == no_instruction || branch.join == path.join) return;
  paths_.wait_at(branch.join);
  path.join = branch.join;
}

void Warp::send(LaneMask lanes, std::uint32_t target) {
  Path& path = paths_.current();
  if (lanes == path.lanes) {
    path.pc = target;
    return;
  }
  path.lanes &= ~lanes;
  if (target != path.join) paths_.fork({target, path.join, lanes, Path::State::ready, path.frame});
}

void Warp::branch(const Instruction& instruction, LaneMask taken) {
  const bool diverges = taken != 0 && taken != paths_.current().lanes;
  if (diverges) diverge(instruction);
  if (taken != 0) send(taken, instruction.target);
  // Lanes that part have made progress, or at least are likely to have.
  if (instruction.spin_cost != 0 && !paths_.converged()) {
    lose_patience(diverges ? 1 : instruction.spin_cost);
  }
}

void Warp::branch_by_index(const Instruction& instruction, LaneMask taken) {
  const std::vector<std::uint32_t>& table = program_->branch_tables[instruction.target];
  const Lanes<u32> indices(context_, instruction.sources[0]);
  while (taken != 0) {
    const unsigned lane = first_lane(taken);
    if (indices[lane] >= table.size()) {
      throw WarpFault{
          FaultKind::trap, instruction.index, lane,
          fmt::format("brx.idx has {} targets, but the index is {}", table.size(), indices[lane])};
    }
    const LaneMask lanes = lanes_like(indices, lane) & taken;
    if (lanes != paths_.current().lanes) diverge(instruction);
    send(lanes, table[indices[lane]]);
    taken &= ~lanes;
  }
  if (!paths_.converged()) lose_patience(instruction.spin_cost);
}

void Warp::lose_patience(unsigned amount) {
  impatience_ = static_cast<std::uint16_t>(impatience_ + amount);
  if (impatience_ < patience) return;
  impatience_ = 0;
  meet();
  if (paths_.yield()) enter_frame();
}

}  // namespace uvasim::ptx
