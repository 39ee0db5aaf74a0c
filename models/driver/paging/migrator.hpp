#pragma once

#include <map>
#include <vector>

#include "models/driver/paging/block_tables.hpp"
#include "models/driver/paging/resident_blocks.hpp"

namespace uvasim::driver {

/// Moves pages and keeps the page tables true. The caller holds the lock of the block that it
/// names.
class Migrator : private DriverPart {
 public:
  struct Move {
    Side to;
    PageMask pages;
    PageMask exclusive;  // those of them that are to be nowhere else
    Side evicted_from;
  };
  enum class Room : std::uint8_t {
    found,
    later,  // whatever could be evicted is locked, or an allocation comes first
    never,
  };

  explicit Migrator(const DriverPart& shared);

  /// Gives the block frames on a GPU, evicting another if need be.
  Task<Room> find_room(ManagedBlock& block, DeviceId gpu);
  /// While it lives, an allocation waits for room on the GPU, and no block takes what is freed.
  ScopeGuard claim(DeviceId gpu) {
    ++claims_[gpu];
    return ScopeGuard([this, gpu] { --claims_[gpu]; });
  }
  bool holds_blocks(DeviceId gpu) const {
    return residents_.contains(gpu) && !residents_.at(gpu).is_empty();
  }
  /// Evicts one block, if any is not locked.
  Task<bool> evict_from(DeviceId gpu);

  /// A GPU must have room. A move is the three steps that follow.
  Task<> move(ManagedBlock& block, Move move);
  Task<> unmap(ManagedBlock& block, Move move);
  Task<> copy(ManagedBlock& block, Move move);
  Task<> map(ManagedBlock& block, Move move);

  /// Takes away the mappings of these pages by those that do not hold them.
  Task<> end_remote_mappings(ManagedBlock& block, PageMask pages);
  /// Makes the tables and frames match the block's masks and advice.
  void settle(ManagedBlock& block);

  BlockTables tables;

 private:
  Task<> hide(ManagedBlock& block, PageMask pages);
  Task<> transfer(ManagedBlock& block, Side from, Side to, PageMask pages);
  Task<> run_engine(ManagedBlock& block, DeviceId gpu, bool is_inward, Side other, PageMask pages);
  /// What the OS takes to enter these pages in the CPU's table, or to take them out.
  Time time_on_host(const ManagedBlock& block, const PageMask& pages) const;
  Task<> spend(Time time, Time& total);

  std::map<DeviceId, ResidentBlocks> residents_;
  std::vector<unsigned> claims_;  // by device

  Counter migrated_bytes_ = 0;
  Counter evicted_bytes_ = 0;
  Time unmapping_{};
  Time copying_{};
  Time zeroing_{};
  Time mapping_{};
  Time evicting_{};
};

}  // namespace uvasim::driver
