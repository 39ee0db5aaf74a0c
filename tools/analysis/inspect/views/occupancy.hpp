#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "models/hardware/gpu/kernels/cluster_groups.hpp"
#include "models/hardware/gpu/kernels/occupancy.hpp"
#include "sim/base/result/view.hpp"
#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::inspect {

struct OccupancyQuestion {
  std::string gpu;  // "gpu0 of h100-pcie5"
  gpu::ClusterGroups groups;
  gpu::SmSettings sm;
  gpu::KernelShape kernel;  // without a name for plain numbers, and without blocks but in a launch
  bool registers_are_estimated = false;
  std::uint32_t fewest_threads = simt::warp_size;  // that the kernel allows in a block
  std::uint32_t most_threads = simt::max_block_threads;
};

/// What an SM holds at one size of block.
struct Occupancy {
  struct Limit {
    std::string_view resource;  // "registers", "shared_memory", ...
    std::uint64_t of_sm = 0;
    std::uint64_t of_block = 0;
    std::uint64_t blocks = 0;  // that it alone would allow
  };

  std::uint32_t threads = 0;
  std::uint32_t thread_registers = 0;
  std::uint64_t blocks = 0;
  std::uint64_t warps = 0;
  double fraction = 0;        // of the warps that the SM could hold
  std::vector<Limit> limits;  // of the resources that a block needs

  std::vector<std::string> limited_by() const;
};

Occupancy occupancy_at(const OccupancyQuestion& question, std::uint32_t threads);
/// At each whole number of warps that the kernel allows.
std::vector<Occupancy> occupancy_by_block_size(const OccupancyQuestion& question);
/// The largest of the blocks that keep the most threads resident, as CUDA chooses.
const Occupancy& best_of(const std::vector<Occupancy>& sizes);

view::Page occupancy_page(const OccupancyQuestion& question);
void write_json(std::ostream& out, const OccupancyQuestion& question);

}  // namespace uvasim::inspect
