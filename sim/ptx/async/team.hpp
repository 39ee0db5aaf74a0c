#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "sim/ptx/async/bulk_queue.hpp"
#include "sim/ptx/context.hpp"
#include "sim/ptx/simt/signal.hpp"

namespace uvasim::ptx {

struct Lane;
struct Team;

/// When a barrier's arrivals take effect.
struct PhaseTimes {
  simt::TimeStamp open = 0;    // the latest in this phase
  simt::TimeStamp closed = 0;  // and in the one before
};

/// Blocks that run at once, and reach each other's shared memory.
struct Cluster {
  std::array<Team*, simt::max_cluster_blocks> blocks{};  // null once one has ended
  unsigned size = 1;
  std::uint32_t threads = 0;  // that have not exited
  std::uint32_t arrived = 0;  // of those, at its barrier
  PhaseTimes times;

  void complete_if_due();
};

/// What a block's warps share with each other, its cluster and its copies, beyond plain barriers.
struct Team {
  Team(std::span<std::byte> memory, unsigned warps)
      : shared(memory), copies(warps), members(warps) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team() { leave_cluster(); }

  /// `registers` are what each thread starts with.
  void start(std::shared_ptr<Cluster> joined, unsigned own_rank, std::uint32_t registers);
  void note_exit(unsigned warp, simt::LaneMask lanes, bool is_finished);
  void leave_cluster();
  /// The block that an address of the cluster's shared memory lies in; null if it has ended.
  Team* holder_of(std::uint32_t address);
  /// As holder_of, for an access that then faults.
  Team& live_holder_of(std::uint32_t address, const Lane& lane);

  struct Member {
    simt::LaneMask at_cluster_barrier = 0;
    std::uint32_t product_groups = 0;  // that it has committed
    std::uint32_t registers = 0;       // of each thread
    bool is_finished = false;
  };

  std::span<std::byte> shared;
  BulkQueue copies;
  std::vector<Member> members;  // by warp
  std::shared_ptr<Cluster> cluster;
  unsigned rank = 0;
  std::uint32_t spare_registers = 0;              // for one thread of each warp
  std::map<std::uint32_t, PhaseTimes> mbarriers;  // by offset
  std::uint64_t changes = 0;                      // counts whatever may end a wait
};

/// A launch's clusters of which only some blocks have started.
struct FormingClusters {
  struct Entry {
    std::shared_ptr<Cluster> cluster;
    unsigned started = 0;
  };
  std::map<std::uint64_t, Entry> entries;
};

/// The waiting part of a signal. Returns whether it is over.
inline bool wait_for(bool is_over, simt::TimeStamp ready, const Context& context) {
  if (is_over) {
    context.signal->ready = std::max(context.signal->ready, ready);
  } else {
    context.signal->changes = &context.memory->team->changes;
  }
  return is_over;
}

/// Counts bytes that have come at an mbarrier, which has been checked to lie in `holder`.
void complete_bytes(Team& holder, std::uint32_t offset, std::uint32_t bytes, simt::TimeStamp time);

}  // namespace uvasim::ptx
