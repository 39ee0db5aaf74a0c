#pragma once

#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

/// The handler of a product whose operand lists are the fragments of D, and of A, B and C.
Handlers select_tensor_core(const Operation& product);

/// Expands mma.m8n8k4 of halves, whose fragments are like no others.
void add_quarter_products(Operation written, Expansion& code);

}  // namespace uvasim::ptx
