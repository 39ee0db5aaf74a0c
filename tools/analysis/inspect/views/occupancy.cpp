#include "tools/analysis/inspect/views/occupancy.hpp"

#include <algorithm>

namespace uvasim::inspect {

std::vector<std::string> Occupancy::limited_by() const {
  std::vector<std::string> resources;
  for (const Limit& limit : limits) {
    if (limit.blocks == blocks) resources.emplace_back(limit.resource);
  }
  return resources;
}

Occupancy occupancy_at(const OccupancyQuestion& question, std::uint32_t threads) {
  const gpu::SmSettings& sm = question.sm;
  gpu::KernelShape kernel = question.kernel;
  kernel.block_threads = threads;
  if (question.registers_are_estimated) kernel.thread_registers = registers_that_fit(sm, kernel);

  const auto whole = gpu::SmResources::of_sm(sm);
  const auto block = gpu::SmResources::of_block(sm, kernel);
  const gpu::SmResources most = whole.limits_for(block);
  const bool registers_exist = kernel.thread_registers <= sm.max_thread_registers;
  const std::uint64_t warp_registers =
      round_up(std::uint64_t{kernel.thread_registers} * simt::warp_size, sm.register_unit);

  Occupancy occupancy{threads, kernel.thread_registers};
  occupancy.limits = {{"blocks", whole.blocks, block.blocks, most.blocks},
                      {"warps", whole.warps, block.warps, most.warps},
                      {"registers", whole.registers, warp_registers * block.warps,
                       registers_exist ? most.registers : 0},
                      {"shared_memory", whole.shared_bytes, block.shared_bytes, most.shared_bytes},
                      {"barriers", whole.barriers, block.barriers, most.barriers}};
  std::erase_if(occupancy.limits, [](const auto& limit) { return limit.of_block == 0; });
  occupancy.blocks = registers_exist ? whole.room_for(block) : 0;
  occupancy.warps = occupancy.blocks * block.warps;
  occupancy.fraction = static_cast<double>(occupancy.warps) / sm.max_warps;
  return occupancy;
}

std::vector<Occupancy> occupancy_by_block_size(const OccupancyQuestion& question) {
  std::vector<Occupancy> sizes;
  for (std::uint32_t threads = question.fewest_threads; threads < question.most_threads;
       threads += simt::warp_size) {
    sizes.push_back(occupancy_at(question, threads));
  }
  sizes.push_back(occupancy_at(question, question.most_threads));
  return sizes;
}

const Occupancy& best_of(const std::vector<Occupancy>& sizes) {
  return *std::max_element(sizes.rbegin(), sizes.rend(), [](const auto& a, const auto& b) {
    return a.blocks * a.threads < b.blocks * b.threads;
  });
}

}  // namespace uvasim::inspect
