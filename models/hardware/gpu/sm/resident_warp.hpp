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

/// A warp's asynchronous work of one kind, in the groups in which it is waited for.
struct CopyQueue {
  static constexpr unsigned size = 8;
  struct Group {
    std::uint32_t in_flight = 0;
    Cycle done = 0;
  };

  /// Commits and waits as `wish` asks, and delays `earliest` until then. Returns false, having
  /// done nothing, if the end of some of that work is not known yet.
  bool order(simt::CopyGroups wish, Cycle& earliest) {
    // Ages count back from the open group. A commit needs the place of the oldest.
    const unsigned youngest =
        wish.waits ? std::min(wish.spared + (wish.commits ? 0U : 1U), size - 1) : size - 1;
    Cycle done = earliest;
    for (unsigned age = youngest; age < size; ++age) {
      const Group& group = groups[(open + size - age) % size];
      if (group.in_flight > 0) return false;
      done = std::max(done, group.done);
    }
    earliest = done;
    if (wish.commits) open = (open + 1) % size;
    return true;
  }
  void close(unsigned group, Cycle done) {
    groups[group].done = std::max(groups[group].done, done);
    --groups[group].in_flight;
  }

  std::array<Group, size> groups{};
  std::uint8_t open = 0;
};

struct AsyncWork {
  CopyQueue copies;
  CopyQueue products;
  CopyQueue bulk_reads;  // these two have the same groups
  CopyQueue bulk_writes;
  std::uint32_t open_bulk = 0;  // orders and accesses

  /// An H100 does not wait for L2's answer to what has left the SM in order.
  bool order_bulk_groups(simt::CopyGroups wish, Cycle& earliest) {
    Cycle answered = 0;
    return bulk_writes.order(wish, answered) && bulk_reads.order(wish, earliest);
  }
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
  std::unique_ptr<AsyncWork> async;

  AsyncWork& async_work() {
    if (!async) async = std::make_unique<AsyncWork>();
    return *async;
  }

  /// All other SMs have run since it last did, so the host has to fetch its state anew.
  void warm() const {
    fetch_early(source);
    fetch_early(passes);
    fetch_early(interpreter, interpreter != nullptr ? 256 : 0);
    fetch_early(ready.data(), std::min<std::size_t>(ready.size() * sizeof(Cycle), 256));
    fetch_early(registers.data(), std::min<std::size_t>(registers.size(), 1280));
  }
};

}  // namespace uvasim::gpu
