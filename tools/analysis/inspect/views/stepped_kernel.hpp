#pragma once

#include <functional>
#include <memory>

#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "tools/analysis/inspect/views/access_shape.hpp"

namespace uvasim::inspect {

/// A stand-in, for a functional run, that steps through the block of `trace.choice` and fills in
/// the trace. It calls `on_block_end` as that block leaves its SM. Throws an InputError if the
/// launch has no such block, warp or register.
std::unique_ptr<gpu::KernelSource> step_through(const ptx::Launch& launch,
                                                gpu::KernelSource& source, FindMapping find_mapping,
                                                WarpTrace& trace,
                                                std::function<void()> on_block_end);

}  // namespace uvasim::inspect
