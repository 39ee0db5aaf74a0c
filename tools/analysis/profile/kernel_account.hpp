#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/ptx/module.hpp"
#include "tools/analysis/report/profile.hpp"

namespace uvasim::profile {

/// What all launches of a kernel have cost.
struct KernelAccount {
  struct Instruction {
    std::int64_t runs = 0;  // those that began here, less those that ended before here
    report::Sectors sectors;
  };

  /// `ptx` is null for a kernel from a trace.
  KernelAccount(std::string name, const ptx::Kernel* ptx, const ptx::TimingProgram* as_issued);

  /// Where a run's operations lie among the kernel's.
  std::size_t index_of(const simt::TimingOp* op) const {
    return static_cast<std::size_t>(op - first_op);
  }
  void reset();
  /// With the instructions summed up by line.
  report::KernelCost finish() const;

  report::KernelCost cost;
  std::optional<ptx::Kernel> kernel;
  const ptx::TimingProgram* timing;
  std::vector<Instruction> instructions;  // and one more
  const simt::TimingOp* first_op = nullptr;
  std::vector<std::int64_t> cycles;   // by operation
  std::vector<std::uint64_t> passes;  // likewise
};

}  // namespace uvasim::profile
