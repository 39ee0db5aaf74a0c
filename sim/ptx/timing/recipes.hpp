#pragma once

#include <string_view>
#include <vector>

#include "sim/ptx/analysis/flow_graph.hpp"
#include "sim/ptx/analysis/uniformity.hpp"
#include "sim/ptx/analysis/usage.hpp"
#include "sim/ptx/operations/operation.hpp"
#include "sim/ptx/simt/timing_op.hpp"

namespace uvasim::ptx {

/// The machine instructions that an operation becomes, a letter for each:
///   I integer    A add       P predicate    M integer multiply    U uniform
///   F fp32       H fp16      D fp64         T tensor              S special function
///   X shuffle    B branch    E event        C constant load       L shared memory
/// Each capital waits for the one before, and the last gives the result. A small letter is work
/// beside that chain. An empty recipe costs nothing. A division may know its divisor's reciprocal.
std::string_view recipe_for(const Operation& operation, bool has_reciprocal);

/// `is_uniform` says whether all lanes provably name one address.
simt::AtomicForm atomic_form_of(const Operation& operation, bool is_uniform);

simt::OpClass class_of(char letter);

/// By register: whether the chip makes it as a part of the one instruction that reads it. So it
/// is with the product in a multiply-add, and the inner step of a three-way add or logic function.
std::vector<bool> find_fused_registers(const Function& function, const Usage& usage);

/// For the branch that ends `block`, which may become predication or merge with the next.
std::string_view branch_recipe(const Function& function, std::uint32_t block);

/// By register: whether it guards an instruction, or is voted on.
std::vector<bool> find_guards(const Function& function);

/// By block: whether lanes that may have parted wait for each other at its start.
std::vector<bool> find_rejoining_blocks(const Function& function, const FlowGraph& graph,
                                        const Uniformity& uniformity);

}  // namespace uvasim::ptx
