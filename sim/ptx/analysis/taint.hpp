#pragma once

#include <vector>

#include "sim/ptx/analysis/flow_graph.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/pointer_uses.hpp"

namespace uvasim::ptx {

/// Adds what the function does to those of its kernel. Needs propagate_copies.
void add_pointer_uses(const Function& function, PointerUses& uses);

/// Whether it reads something that another thread, or time itself, may be expected to change.
bool polls(const Operation& operation);
/// By register: whether it depends on a loop's polling of one place, as a spin lock's test does.
std::vector<bool> polled_registers(const Function& function, const FlowGraph& graph,
                                   bool counts_signals = true);
/// Whether how much it executes may depend on when others do something, or on the time.
bool may_wait(const Function& function, const FlowGraph& graph);
/// By register: whether it may decide, directly or through memory, which way a thread goes.
/// `is_alone` if it is a kernel that calls nothing.
std::vector<bool> steering_registers(const Function& function, const FlowGraph& graph,
                                     bool is_alone);

}  // namespace uvasim::ptx
