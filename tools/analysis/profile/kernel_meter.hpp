#pragma once

#include <memory>

#include "tools/analysis/profile/buffer_ledger.hpp"
#include "tools/analysis/profile/kernel_account.hpp"

namespace uvasim::profile {

/// A stand-in for a launch that charges its instructions, cycles and accesses to `account`, and its
/// accesses to their buffers too.
std::unique_ptr<gpu::KernelSource> meter_kernel(const driver::StartingKernel& kernel,
                                                gpu::KernelSource& source, KernelAccount& account,
                                                BufferLedger& buffers);

}  // namespace uvasim::profile
