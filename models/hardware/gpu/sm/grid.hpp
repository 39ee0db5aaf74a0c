#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "models/hardware/gpu/kernels/occupancy.hpp"
#include "models/hardware/translation/page_table.hpp"

namespace uvasim::gpu {

/// A kernel while it runs.
struct Grid {
  std::uint64_t id = 0;
  KernelSource* source = nullptr;
  const PageTable* table = nullptr;
  SmResources block_needs;
  std::function<void(std::optional<Fault>)> done;

  std::uint64_t blocks = 0;
  std::uint64_t dispatched = 0;
  std::uint64_t retired = 0;
  Cycle start = 0;
  Cycle first_dispatch = 0;
  Cycle end = 0;         // of its last instruction or access so far
  Cycle least_time = 0;  // in a functional run: the most of any of its warps
  std::optional<Fault> fault;
  bool cancelled = false;
  std::vector<std::unique_ptr<BlockSource>> idle_blocks;

  bool has_blocks_to_dispatch() const { return dispatched < blocks && !fault; }
  bool is_over() const { return !has_blocks_to_dispatch() && retired == dispatched; }
  void fail(Fault cause) {
    if (!fault) fault = std::move(cause);
  }
};

}  // namespace uvasim::gpu
