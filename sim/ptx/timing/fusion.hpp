#pragma once

#include <vector>

#include "sim/ptx/analysis/usage.hpp"
#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

/// By register: whether the chip makes it as a part of the one instruction that reads it. So it
/// is with the product in a multiply-add, and the inner step of a three-way add or logic function.
std::vector<bool> find_fused_registers(const Function& function, const Usage& usage);

}  // namespace uvasim::ptx
