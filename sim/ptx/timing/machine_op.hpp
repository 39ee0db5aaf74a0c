#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/ptx/analysis/flow_graph.hpp"
#include "sim/ptx/simt/timing_op.hpp"
#include "sim/ptx/timing_program.hpp"

namespace uvasim::ptx {

/// What the scoreboard tracks, before it is compacted: a register, a thread or block index, or
/// a step of a recipe.
using Value = std::uint32_t;
using Values = std::vector<Value>;

struct MachineOp {
  simt::OpClass op_class = simt::OpClass::integer;
  std::optional<Value> write;
  Values reads;
  std::uint32_t instruction = 0;  // in its block: the one with which it issues
  bool is_pinned = false;         // nothing moves across it
  simt::AtomicForm form = simt::AtomicForm::plain;
};

/// Interleaves a block's operations to fill each other's latencies, as the assembler would. Those
/// that touch memory keep their order and their instruction.
void interleave(std::vector<MachineOp>& block, const simt::OpTimings& timings);

/// Gives values that are never live together one entry of the scoreboard, and appends an entry to
/// the program for each of the function's operations.
void append_compacted(const Function& function, const FlowGraph& graph,
                      const std::vector<std::vector<MachineOp>>& blocks, Value value_count,
                      TimingProgram& program);

}  // namespace uvasim::ptx
