#pragma once

#include <cstdint>
#include <span>

#include "sim/ptx/analysis/flow_graph.hpp"
#include "sim/ptx/link/program.hpp"
#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

/// A kernel's own copy of a function, since addresses in shared memory differ between kernels.
struct LinkedFunction {
  std::uint32_t index = 0;  // in the module
  Function function;
  FlowGraph graph;
};

/// Allocates registers and chooses handlers. The kernel comes first.
void emit_code(std::span<const LinkedFunction> functions, Program& program);

}  // namespace uvasim::ptx
