#pragma once

#include <vector>

#include "sim/ptx/analysis/flow_graph.hpp"
#include "sim/ptx/timing/machine_op.hpp"
#include "sim/ptx/timing_program.hpp"

namespace uvasim::ptx {

/// Gives values that are never live together one entry of the scoreboard, and appends an entry to
/// the program for each of the function's operations.
void append_compacted(const Function& function, const FlowGraph& graph,
                      const std::vector<std::vector<MachineOp>>& blocks, Value value_count,
                      TimingProgram& program);

}  // namespace uvasim::ptx
