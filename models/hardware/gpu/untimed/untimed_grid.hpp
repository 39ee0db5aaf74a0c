#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "models/hardware/gpu/untimed/footprint_skimmer.hpp"
#include "models/hardware/gpu/untimed/untimed_cores.hpp"
#include "sim/transport/synchronization.hpp"
#include "sim/transport/task.hpp"

namespace uvasim::gpu {

/// A grid for as long as it runs untimed, which it does in rounds that take no time. As many of its
/// blocks are under way as the SMs would hold.
class UntimedGrid {
 public:
  struct Plan {
    bool is_paced = false;      // long blocks get no further than they would on the SMs
    std::uint64_t reserve = 0;  // blocks that are not to be started
    std::uint64_t most_sectors = ~std::uint64_t{0};  // of a footprint
    bool is_faulting = false;  // blocks start in the order of the SMs, which the prefetcher feels
  };
  struct Round {
    simt::Work work;
    std::uint64_t warps = 0;   // that were under way; all that fit while there are more to come
    std::int64_t longest = 0;  // the most instructions of one
    bool has_waited = false;   // some have met a fault, or were waiting for one
  };

  /// Takes over the grid's paused blocks.
  UntimedGrid(UntimedCores& cores, Grid& grid);

  Round run(const Plan& plan);
  /// To follow each round once its time has passed: raises its faults, and waits while nothing can
  /// go on without an answer.
  Task<> await_answers(std::uint64_t reserve = 0);
  bool is_over() const { return grid_.fault || grid_.retired == grid_.blocks; }
  /// Lets all accesses end, and leaves the blocks that have not with the grid, as paused.
  Task<> give_back();
  std::vector<BlockSource*> sources() const;

 private:
  Round run_strands(std::uint64_t fresh);
  void count(const simt::Work& work);
  void deal(std::size_t strands, std::uint64_t fresh);
  void commit(std::size_t strands);
  void report_uses(Strand& strand, unsigned sm);
  void collect(Strand& strand, Strand::Tally& all, simt::Work& work);
  std::uint64_t plan_fresh(const Plan& plan);
  std::uint64_t free_places() const {
    return grid_.places - std::min(grid_.places, grid_.resident());
  }
  bool has_waits() const;
  Task<> next_answer();

  UntimedCores& cores_;
  Grid& grid_;
  UntimedCores::Habits& habits_;
  std::optional<FootprintSkimmer> skimmer_;
  Strand::Terms terms_;
  UntimedBlocks blocks_;
  std::vector<std::unique_ptr<UntimedBlock>>
      own_spares_;  // one for each strand, which it keeps warm
  UntimedBlocks spares_;
  std::optional<Latch> answer_;
  std::uint64_t rounds_ = 0;
  double span_ = 1024;   // the instructions that a round is to get each place further
  double progress_ = 0;  // how far the last did
  std::uint64_t chunks_before_;
  std::uint64_t sectors_before_;
};

}  // namespace uvasim::gpu
