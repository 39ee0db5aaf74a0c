#pragma once

#include "sim/ptx/analysis/flow_graph.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/timing_program.hpp"

namespace uvasim::ptx {

/// Appends an entry for each of the function's operations, in order.
void append_timing(const Function& function, const FlowGraph& graph, const simt::OpTimings& timings,
                   TimingProgram& program);

}  // namespace uvasim::ptx
