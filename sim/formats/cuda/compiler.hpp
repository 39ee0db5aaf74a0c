#pragma once

#include "sim/base/diagnostics.hpp"

namespace uvasim::cuda {

/// Compiles CUDA C to PTX with nvcc, or else with clang and our own prelude. The environment
/// variable UVASIM_CUDA_COMPILER names another compiler. The source need not be on disk; its
/// headers are found beside its name. Throws an InputError at the offending line, or at
/// `named_at` when the compiler itself is the trouble.
SourceFile compile(const SourceFile& source, const SourceLocation& named_at);

}  // namespace uvasim::cuda
