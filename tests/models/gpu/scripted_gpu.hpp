#pragma once

#include <cstdint>
#include <vector>

#include "models/hardware/gpu/gpu.hpp"

namespace uvasim::testing {

/// What a warp does, as an SM sees it. Registers are numbered from 2.
class Script {
 public:
  using Register = simt::TimingRegister;

  struct Run {
    std::vector<simt::TimingOp> ops;
    std::vector<std::uint8_t> passes;
    simt::Stop stop = simt::Stop::branch;
    std::uint64_t address = 0;  // of a load by all lanes
    bool bypasses_l1 = false;
  };

  Script& compute(simt::OpClass op_class, int count, Register result = simt::no_result,
                  Register operand = simt::no_source);
  Script& load_shared(Register result, std::uint8_t passes);
  Script& load(Register result, std::uint64_t address, bool bypasses_l1 = false);
  Script& barrier(Register operand = simt::no_source);
  /// Notes the cycle in which this issues.
  Script& clock(Register operand = simt::no_source);

  std::vector<Run> runs{1};

 private:
  Script& end_run(simt::Stop stop, Register result, Register operand);
};

/// The cycles that one warp noted.
using Clocks = std::vector<Cycle>;

struct BlockRecord {
  unsigned sm = 0;
  std::vector<Clocks> warps;
};

/// Every block has a warp for each script.
class ScriptedKernel : public gpu::KernelSource {
 public:
  explicit ScriptedKernel(std::vector<Script> warps, std::uint64_t block_count = 1,
                          std::uint64_t shared_bytes = 0);

  const gpu::KernelShape& shape() const override { return shape_; }
  std::unique_ptr<gpu::BlockSource> make_block() override;

  std::vector<Script> scripts;
  std::vector<BlockRecord> blocks;

 private:
  gpu::KernelShape shape_;
};

/// One SM with one scheduler at 1 GHz; L1 answers in 30 cycles, L2 in 200 and DRAM in 301 more.
gpu::GpuSettings plain_gpu();

/// Starts the kernels together on a GPU whose first 64 MiB are mapped, and returns its statistics.
std::vector<Statistic> run_kernels(const gpu::GpuSettings& settings,
                                   const std::vector<ScriptedKernel*>& kernels,
                                   Fidelity fidelity = Fidelity::fast);

}  // namespace uvasim::testing
