#pragma once

#include "sim/ptx/module.hpp"

namespace uvasim::fuzz {

/// Runs a block of a supported kernel until it ends, faults or has had its turns, and insists on
/// what an SM relies on. Every global address leads into one small memory.
void run_kernel(const ptx::Module& module, const ptx::Kernel& kernel);

}  // namespace uvasim::fuzz
