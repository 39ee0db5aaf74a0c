#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "models/hardware/gpu/sm/grid.hpp"
#include "models/hardware/gpu/untimed/far_accesses.hpp"
#include "models/hardware/gpu/untimed/page_directory.hpp"

namespace uvasim::gpu {

/// A block that has started, while it runs untimed. The masks have a bit for each warp.
struct UntimedBlock {
  std::unique_ptr<BlockSource> source;
  simt::UntimedTurn turn;
  unsigned sm = 0;
  std::uint32_t begun = 0;      // whose access is in `accesses`, and has yet to be carried out
  std::uint32_t stalled = 0;    // that go on only when their far access is over
  std::uint32_t suspended = 0;  // at a signal, in this turn
  std::uint32_t impatient = 0;  // that were in the last
  std::uint32_t awaiting_map = 0;
  simt::PerLane<std::uint8_t> copies{};  // bulk ones that a warp has yet to carry out
  simt::PerLane<std::uint16_t> waits{};  // far accesses under way
  std::uint32_t all_waits = 0;
  bool is_dormant = false;  // until one of those ends
  std::vector<std::unique_ptr<simt::MemoryAccess>> accesses;
  std::uint64_t length = 0;  // the instructions of its longest warp
  Cycle least_time = 0;      // a timed run would have taken no less so far
  Cycle dormant_since = 0;
};
using UntimedBlocks = std::vector<std::unique_ptr<UntimedBlock>>;

/// Runs some of a grid's blocks, one after another, for one round. It does so in two steps. First,
/// beside the other strands, it sees memory as it was when the round began, with its own stores.
/// Then, alone and in its turn, it goes on with the blocks that needed more than that. So no result
/// depends on which host thread runs it.
class Strand : private simt::PageFinder {
 public:
  static constexpr Cycle cycles_per_instruction = 4;  // nominal, for a kernel that reads the clock

  /// What all strands have in common in a round.
  struct Terms {
    Grid* grid = nullptr;
    Cycle now = 0;
    bool starts_all = false;           // of its fresh blocks that have a place
    std::int32_t fresh_quota = 0;      // instructions for each warp of a block that starts
    std::int32_t quota = 0;            // and of one that has before
    std::function<bool()> is_filling;  // whether the kernel writes most of the chunks that it makes
    std::function<void()> on_answer;
  };
  struct Tally {
    std::uint64_t retired = 0;
    std::uint64_t retired_lengths = 0;
    std::uint64_t fresh_lengths = 0;  // in this round
    std::int64_t longest = 0;         // that any warp has run, or slept
    Cycle least_time = 0;
    std::optional<Fault> fault;
  };

  Strand(SharedParts& shared, PageDirectory& pages, FarAccesses& far)
      : shared_(shared), pages_(pages), far_(far) {}

  void run_beside_others(const Terms& terms);
  /// Once all outboxes are committed.
  void run_alone();
  void forget_lines() { memory.requests.forget_lines(); }

  UntimedBlocks blocks;          // to go on with, and afterwards those that have not ended
  std::deque<BlockRange> fresh;  // to start, and afterwards those that it has not
  std::uint64_t places = 0;      // for fresh blocks that do not end
  UntimedBlocks spare;
  Tally tally;
  simt::DirectMemory memory;

 private:
  simt::DirectPage find(std::uint64_t address, bool is_write) override;

  std::unique_ptr<UntimedBlock> start_block();
  void give_turn(std::unique_ptr<UntimedBlock> block, std::int32_t quota);
  /// Until no warp can go on, and then puts it where it belongs.
  void run(std::unique_ptr<UntimedBlock> block);
  /// False if the warp has to stay at it.
  bool perform_event(UntimedBlock& block, unsigned warp);
  bool signal(UntimedBlock& block, unsigned warp);
  bool access_memory(UntimedBlock& block, unsigned warp);
  bool copy_in_bulk(UntimedBlock& block, unsigned warp);
  /// Keeps an access that has begun for the warp's next try.
  void keep(UntimedBlock& block, unsigned warp, const simt::MemoryAccess& access) const;
  void send_far(UntimedBlock& block, unsigned warp, const simt::MemoryAccess& access);

  SharedParts& shared_;
  PageDirectory& pages_;
  FarAccesses& far_;
  const Terms* terms_ = nullptr;
  unsigned warps_ = 0;
  bool is_alone_ = false;
  bool needs_solitude_ = false;  // the block that runs
  UntimedBlocks postponed_;
  UntimedBlocks starting_;
  simt::MemoryAccess scratch_;
};

}  // namespace uvasim::gpu
