#pragma once

#include <string_view>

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

}  // namespace uvasim::ptx
