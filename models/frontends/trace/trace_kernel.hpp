#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "sim/formats/trace/accesses/script.hpp"

namespace uvasim::frontend {

/// What to add to a trace's address for the GPU's, by the first address that it holds for.
using Relocation = std::map<std::uint64_t, std::uint64_t>;

/// One launch of a kernel from a script. Its blocks must be started in order.
class TraceKernel final : public gpu::KernelSource {
 public:
  TraceKernel(const trace::Script& script, const trace::Phase& phase, Relocation relocation);

  const gpu::KernelShape& shape() const override { return shape_; }
  std::unique_ptr<gpu::BlockSource> make_block() override;

 private:
  class Block;
  class Warp;

  const trace::Script& script_;
  bool has_registers_;
  Relocation relocation_;
  gpu::KernelShape shape_;
  trace::StoredCursor<trace::Chunk> chunks_;
};

}  // namespace uvasim::frontend
