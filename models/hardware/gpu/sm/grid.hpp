#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "models/hardware/gpu/kernels/occupancy.hpp"
#include "models/hardware/gpu/memory/region_set.hpp"
#include "models/hardware/translation/page_table.hpp"
#include "sim/ptx/simt/work.hpp"

namespace uvasim::gpu {

struct BlockRange {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

/// A kernel while it runs. Its blocks may change between the SMs and untimed execution at any time.
struct Grid {
  enum class Mode : std::uint8_t { queued, timed, pausing, untimed };
  /// Of its blocks on the SMs.
  struct Standing {
    std::uint64_t warps = 0;     // that have not ended
    std::uint64_t unissued = 0;  // operations whose instructions have been counted
  };

  std::uint64_t id = 0;
  KernelSource* source = nullptr;
  const PageTable* table = nullptr;
  SmResources block_needs;
  std::uint32_t cluster_blocks = 1;
  std::uint64_t places = 0;  // for its blocks on all SMs
  std::vector<RequestWatcher*> watchers;
  std::function<void(std::optional<Fault>)> done;

  Mode mode = Mode::queued;
  bool holds_turn = false;  // later grids wait, though it is not on the SMs
  std::uint64_t blocks = 0;
  std::uint64_t dispatched = 0;  // that have started
  std::uint64_t retired = 0;
  std::deque<BlockRange> unstarted;
  std::deque<std::unique_ptr<BlockSource>> paused;  // started, and waiting for a place

  Cycle start = 0;
  Cycle first_dispatch = 0;
  Cycle last_dispatch = 0;
  Cycle end = 0;         // of its last instruction or access so far
  Cycle least_time = 0;  // in a functional run: the most of any of its warps
  simt::Work work;
  std::unique_ptr<RegionSet> regions;  // only if it is sampled
  std::optional<Fault> fault;
  bool cancelled = false;
  std::vector<std::unique_ptr<BlockSource>> idle_blocks;

  bool has_blocks_to_dispatch() const { return (dispatched < blocks || !paused.empty()) && !fault; }
  bool is_leaving() const { return fault || mode == Mode::pausing; }
  /// Those on the SMs, or in untimed execution.
  std::uint64_t resident() const { return dispatched - retired - paused.size(); }
  bool is_over() const {
    return mode <= Mode::timed && !has_blocks_to_dispatch() && resident() == 0;
  }

  /// The lowest, as many of them as are adjacent.
  BlockRange take_unstarted(std::uint64_t most);
  /// Below all that are unstarted.
  void return_unstarted(BlockRange range);
  std::unique_ptr<BlockSource> take_idle_block();
  using Shown = std::vector<std::pair<RequestWatcher*, simt::Request>>;
  void show(const simt::MemoryAccess& access, unsigned sm, Shown& shown) const;

  void fail(Fault cause) {
    if (!fault) fault = std::move(cause);
  }
  void fail(const WarpSource& warp, const simt::MemoryAccess& access, unsigned lane, FaultKind kind,
            std::string_view reason);
};

}  // namespace uvasim::gpu
