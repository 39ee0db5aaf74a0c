#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/ptx/module.hpp"
#include "sim/ptx/simt/lanes.hpp"
#include "sim/ptx/simt/untimed_turn.hpp"
#include "sim/ptx/warp.hpp"

namespace uvasim::ptx {

class DeviceServices;
class LaunchValues;
struct FormingClusters;

inline constexpr std::uint64_t grid_workspace_bytes = 256;

/// Must not change or move while it has Blocks. A block has 1 to 1024 threads.
struct Launch {
  const Kernel* kernel = nullptr;
  simt::Dim3 grid;
  simt::Dim3 block;
  std::uint32_t dynamic_shared = 0;
  std::vector<std::byte> parameters;
  std::vector<std::byte> constants;  // the first Module::constant_bytes of the image
  std::uint64_t image_address = 0;
  std::uint32_t sm_count = 1;  // for %nsmid
  std::uint64_t grid_id = 0;   // for %gridid
  /// Where the module's managed range is, if not in the image.
  std::optional<std::uint64_t> managed_address;
  /// For a cooperative launch: `grid_workspace_bytes` of global memory, zero at the start.
  std::uint64_t grid_workspace = 0;
  /// Without them, what is printed is lost, malloc gives null and there are no textures.
  DeviceServices* services = nullptr;

  /// Blocks are then numbered cluster by cluster, and all of one must start before any runs.
  std::optional<simt::Dim3> cluster;

  // What its Blocks share; theirs to set.
  mutable std::weak_ptr<LaunchValues> values;
  mutable std::shared_ptr<FormingClusters> forming;  // also with the copies of this launch

  simt::Dim3 cluster_size() const { return cluster.value_or(simt::Dim3{}); }
  simt::Dim3 clusters() const {
    const simt::Dim3 size = cluster_size();
    return {grid.x / size.x, grid.y / size.y, grid.z / size.z};
  }
  /// Where the block of this number lies in the grid.
  simt::Dim3 place_of(std::uint64_t number) const;
};

using simt::InstructionCounts;

/// The warps, shared memory and barriers of one block. Reuse it for the next block of the launch.
class Block {
 public:
  explicit Block(const Launch& launch);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  /// As on a GPU, registers and shared and local memory keep what the last block left.
  void start(std::uint64_t number, unsigned sm_id);

  const Launch& launch() const { return *launch_; }
  unsigned warp_count() const { return static_cast<unsigned>(warps_.size()); }
  Warp& warp(unsigned index) { return warps_[index]; }
  simt::Dim3 block_index() const { return index_; }
  bool finished() const { return live_warps_ == 0; }

  /// Runs the turn's ready warps until none is. Barriers, exits and plain accesses that the turn's
  /// memory allows are carried out on the way.
  void run_untimed(simt::UntimedTurn& turn);

  /// For a deadlock: which threads wait where, and for how many.
  std::string describe_wait() const;
  /// What was executed since the last call.
  InstructionCounts take_counts() { return std::exchange(counts_, {}); }

  static constexpr unsigned barrier_count = 16;

 private:
  friend class Gangs;
  friend class Warp;

  /// What one warp brings to a barrier, or all that have arrived.
  struct Arrivals {
    std::uint32_t warps = 0;
    std::uint32_t waiting = 0;       // a mask of warps
    std::uint32_t needed_warps = 0;  // zero for all that have not exited
    std::uint32_t threads = 0;       // these two are for reductions
    std::uint32_t true_threads = 0;
  };

  void join_cluster(std::uint64_t number);

  /// These return the warps that they release.
  std::uint32_t arrive(unsigned barrier, const Arrivals& arrival);
  std::uint32_t retire_warp();
  std::uint32_t release_if_complete(unsigned barrier);

  InstructionCounts counts_;
  BlockMemory memory_;
  std::vector<Warp> warps_;
  unsigned live_warps_ = 0;
  std::uint32_t barriers_in_use_ = 0;  // a mask; the others' entries are stale
  simt::Dim3 index_;
  const Launch* launch_;
  std::shared_ptr<LaunchValues> values_;
  std::vector<Slot> bank_;
  std::vector<Slot> shared_;
  std::array<Arrivals, barrier_count> barriers_;
  std::unique_ptr<Team> team_;
};

}  // namespace uvasim::ptx
