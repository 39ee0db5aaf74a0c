#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include <bit>
#include "models/hardware/common/journal.hpp"
#include "models/hardware/common/wait_clock.hpp"
#include "models/hardware/translation/range_tlb.hpp"
#include "models/hardware/translation/tlb_prefetcher.hpp"
#include "models/hardware/translation/walk_cache.hpp"
#include "models/hardware/translation/walk_scheduler.hpp"
#include "models/hardware/translation/walker_settings.hpp"
#include "sim/transport/pool.hpp"

namespace uvasim {

/// Serves the misses of TLBs by walking page tables, reading each entry from simulated memory in
/// its own time.
class Walker : private WalkQueue {
 public:
  /// When an entry whose read starts now is there.
  using ReadEntry = std::function<Time(PhysicalAddress)>;
  /// For an entry that lies across a link: calls back when it is there.
  using FetchEntry = std::function<void(PhysicalAddress, EventQueue::Action)>;
  /// Gets nothing if the address is not mapped.
  using Done = std::function<void(std::optional<Translation>)>;

  Walker(const Context& owner, const WalkerSettings& settings, ReadEntry read_entry);
  Walker(const Context& owner, const WalkerSettings& settings, FetchEntry fetch_entry);

  /// The same for all addresses that one walk serves.
  static std::uint64_t walk_key(const PageTable& table, VirtualAddress address,
                                unsigned most_bits = max_address_bits);

  /// Starts a walk after `delay`, or joins one and returns false. The TLB is filled, and `done`
  /// called, when the walk ends.
  bool walk(Tlb& tlb, const PageTable& table, VirtualAddress address, Time delay, Done done);
  /// A walk that takes no time.
  std::optional<Translation> walk_at_once(Tlb& tlb, const PageTable& table, VirtualAddress address);

  /// Must follow each removal from a table, since what is cached here must not outlive one.
  void invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes);

  /// Says that these may wait for its walkers.
  void add_holdup(const Context& owner, Users& users) const {
    owner.add_wait(Limit::walkers, owner.own("page walkers"), users, all_taken_);
  }

  /// For nested tables: when the frame that a walk has found now is translated in turn. No entry is
  /// then larger than that table's pages.
  void set_second_stage(ReadEntry translate_frame, std::uint64_t page_size) {
    second_stage_ = std::move(translate_frame);
    most_bits_ = static_cast<unsigned>(std::countr_zero(page_size));
  }

 private:
  struct Waiter {
    Tlb* tlb = nullptr;
    VirtualAddress address;
    Done done;
  };
  struct Walk {
    const PageTable* table = nullptr;
    VirtualAddress address;
    std::uint64_t key = 0;
    Tlb* prefetches_for = nullptr;
    WalkCache::Position position;
    Time arrived{};
    Time started{};
    Time read_started{};
    std::size_t journal_mark = 0;
    std::uint64_t changes_before = 0;
    std::vector<Waiter> waiters;
  };
  using WalkIndex = Pool<Walk>::Index;

  std::size_t size() const override;
  SpaceId space(std::size_t place) override { return walks_[waiting_[place]].table->id(); }
  VirtualAddress address(std::size_t place) override { return walks_[waiting_[place]].address; }
  Time waited(std::size_t place) override {
    return events_.now() - walks_[waiting_[place]].arrived;
  }
  std::size_t waiters(std::size_t place) override { return walks_[waiting_[place]].waiters.size(); }
  unsigned reads(std::size_t place) override;

  WalkIndex open(const PageTable& table, VirtualAddress address, std::uint64_t key, Time delay);
  void prefetch_after(const Walk& miss, Tlb& tlb, Time delay);
  void arrive(WalkIndex index);
  void start_walks();
  void read_entry(WalkIndex index);
  void use_entry(WalkIndex index);
  void note_read(const Walk& walk, const TableFormat::Entry& entry) const;
  void finish(WalkIndex index, std::optional<Translation> page);
  std::vector<WalkIndex> take_neighbours(const Walk& walk, unsigned page_bits);
  void deliver(WalkIndex index, std::optional<Translation> page);

  EventQueue& events_;
  WalkerSettings settings_;
  FetchEntry fetch_entry_;
  ReadEntry second_stage_;
  unsigned most_bits_ = max_address_bits;
  WalkCache cache_;
  RangeTlb ranges_;
  std::unique_ptr<WalkScheduler> scheduler_;
  std::unique_ptr<TlbPrefetcher> prefetcher_;  // null for none
  std::vector<VirtualAddress> guesses_;
  std::uint64_t table_changes_ = 0;
  std::uint32_t idle_walkers_;
  Pool<Walk> walks_;
  std::unordered_map<std::uint64_t, WalkIndex> by_key_;
  std::deque<WalkIndex> waiting_;
  Witness witness_;

  Counter page_walks_ = 0;
  Counter prefetch_walks_ = 0;
  Counter entries_read_ = 0;
  Time busy_{};
  WaitClock translating_;
  WaitClock all_taken_;
};

}  // namespace uvasim
