#pragma once

#include <memory>

#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "sim/ptx/block.hpp"

namespace uvasim::gpu {

/// A launch of a PTX kernel, as SMs see it.
class PtxKernel : public KernelSource {
 public:
  PtxKernel(ptx::Launch launch, KernelShape shape, const simt::OpTimings& timings = {});

  const ptx::Launch& launch() const { return launch_; }
  const KernelShape& shape() const override { return shape_; }
  std::unique_ptr<BlockSource> make_block() override;
  bool allows_threads() const override {
    return !launch_.kernel->uses_library && shape_.cluster_blocks == 1;
  }

 private:
  ptx::Launch launch_;
  KernelShape shape_;
  const ptx::TimingProgram& timing_;
};

}  // namespace uvasim::gpu
