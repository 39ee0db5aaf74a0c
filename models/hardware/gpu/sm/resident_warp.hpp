#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "models/hardware/gpu/settings/warp_policy.hpp"
#include "models/hardware/gpu/sm/grid.hpp"
#include "sim/base/fetch_early.hpp"

namespace uvasim::gpu {

/// Later than any cycle. A register whose access is in flight is ready at this plus its index.
inline constexpr Cycle never = Cycle{1} << 62;

struct ResidentBlock {
  Grid* grid = nullptr;  // null while the place is free
  std::unique_ptr<BlockSource> source;
  WarpMask warps = 0;       // those that have not left the SM
  WarpMask unfinished = 0;  // those that have instructions left
  WarpMask blocked = 0;     // those that wait at a barrier
  simt::PerLane<std::uint8_t> slots{};
  Cycle end = 0;
  Cycle memory_done = 0;
  simt::Work work;  // that its grid has yet to be told of
};

/// A warp's asynchronous copies, in the groups in which they are waited for.
struct CopyQueue {
  static constexpr unsigned size = 8;
  struct Group {
    std::uint32_t in_flight = 0;
    Cycle done = 0;
  };

  std::array<Group, size> groups{};
  std::uint8_t open = 0;
};

struct ResidentWarp {
  // What is left of the current run.
  const simt::TimingOp* next_op = nullptr;
  const simt::TimingOp* end_op = nullptr;
  const std::uint8_t* passes = nullptr;
  Cycle* end_wait = nullptr;  // only for a profile: is to TimedRun::waits as end_op is to the ops
  Cycle earliest = 0;         // it issues nothing before this
  std::vector<Cycle> ready;   // the scoreboard
  simt::Stop stop = simt::Stop::branch;
  std::uint8_t slot = 0;
  bool must_drain = false;  // it goes on only once its accesses are complete

  std::uint16_t accesses_in_flight = 0;
  std::uint16_t accesses_parked = 0;
  std::uint16_t remote_writes = 0;
  std::uint16_t stores_in_a_row = 0;  // since its last load from global memory
  WarpSource* source = nullptr;
  const ptx::Warp* interpreter = nullptr;  // these two are only for warm()
  std::span<const std::byte> registers;
  ResidentBlock* block = nullptr;
  Cycle memory_done = 0;
  Cycle drain_delay = 0;  // from the end of a drain until it goes on
  Cycle last_issue = 0;
  std::unique_ptr<simt::MemoryAccess> held;  // until the accesses that it waits for are complete
  std::unique_ptr<CopyQueue> copies;

  /// All other SMs have run since it last did, so the host has to fetch its state anew.
  void warm() const {
    fetch_early(source);
    fetch_early(interpreter, interpreter != nullptr ? 192 : 0);
    fetch_early(ready.data(), std::min<std::size_t>(ready.size() * sizeof(Cycle), 256));
    fetch_early(registers.data(), std::min<std::size_t>(registers.size(), 1280));
  }
};

}  // namespace uvasim::gpu
