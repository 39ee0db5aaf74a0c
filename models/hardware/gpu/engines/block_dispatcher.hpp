#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "models/hardware/gpu/kernels/cluster_groups.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "models/hardware/gpu/sm/resident_warp.hpp"

namespace uvasim::gpu {

/// Decides where and when blocks start: round the SMs at first, then wherever one has left. A
/// kernel gets its turn when all the blocks of those before it have been dispatched.
class BlockDispatcher {
 public:
  using FreeResources = std::function<SmResources(unsigned sm)>;

  struct Placement {
    Grid* grid = nullptr;
    unsigned blocks = 1;  // that start together
    Cycle start = 0;
  };

  BlockDispatcher(const GpuSettings& settings, FreeResources free_resources);

  /// Again whenever it leaves the SMs, or comes back.
  void add(Grid& grid);
  void remove(const Grid& grid) { std::erase(waiting_, &grid); }
  void note_vacancy(unsigned sm, Cycle cycle) { vacated_.push_back({sm, cycle}); }

  /// Nothing while no block has a place.
  std::optional<Placement> next();
  /// The SM for each of the blocks that next() has placed, in turn.
  unsigned take();

 private:
  struct Vacancy {
    unsigned sm = 0;
    Cycle since = 0;
  };

  Grid* find_grid_in_turn();
  void open_turn(const Grid& grid);
  /// Returns false if every place that the SM has for the grid is listed already.
  bool list_vacancy(const Grid& grid, Vacancy vacancy);
  /// Brings the places for a cluster to the front, if any group of SMs has them.
  bool gather_cluster(unsigned blocks);
  double dispatch_cycle() const;

  FreeResources free_resources_;
  ClusterGroups groups_;
  double interval_;
  Cycle latency_;
  std::uint32_t max_blocks_;
  std::deque<Grid*> waiting_;
  std::uint64_t grid_in_turn_ = 0;
  std::vector<Vacancy> vacated_;
  std::deque<Vacancy> vacancies_;
  std::vector<std::uint32_t> listed_;  // by SM
  double free_ = 0;
};

}  // namespace uvasim::gpu
