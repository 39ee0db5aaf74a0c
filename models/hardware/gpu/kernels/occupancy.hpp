#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "models/hardware/gpu/settings/sm_settings.hpp"

namespace uvasim::gpu {

/// An amount of each thing that limits how many blocks an SM holds.
struct SmResources {
  std::uint64_t blocks = 0;
  std::uint64_t warps = 0;
  std::uint64_t registers = 0;
  std::uint64_t shared_bytes = 0;
  std::uint64_t barriers = 0;

  static constexpr std::uint64_t barriers_of_sm = 64;  // as on an H100

  static SmResources of_sm(const SmSettings& sm) {
    return {sm.max_blocks, sm.max_warps, sm.registers, sm.shared_memory, barriers_of_sm};
  }

  static SmResources of_block(const SmSettings& sm, const KernelShape& kernel) {
    const std::uint64_t warps = ceil_div(kernel.block_threads, simt::warp_size);
    const std::uint64_t warp_registers = round_up(
        std::uint64_t{std::max(kernel.thread_registers, 1U)} * simt::warp_size, sm.register_unit);
    // Each scheduler has its own part of the register file, whose remainder is lost.
    const std::uint64_t blocks_that_fit =
        sm.registers / sm.schedulers / warp_registers * sm.schedulers / warps;
    const std::uint64_t registers =
        blocks_that_fit == 0 ? sm.registers + 1 : sm.registers / blocks_that_fit;
    const std::uint64_t places =
        kernel.cluster_blocks > 1 ? ceil_div(sm.max_blocks, sm.clusters.max_blocks) : 1;
    return {places, warps, registers,
            round_up(kernel.shared_bytes + sm.shared_reserved, sm.shared_unit), kernel.barriers};
  }

  /// How many blocks that need `block` each of these resources has room for.
  SmResources limits_for(const SmResources& block) const {
    const auto times = [](std::uint64_t amount, std::uint64_t need) {
      return need == 0 ? std::numeric_limits<std::uint64_t>::max() : amount / need;
    };
    return {times(blocks, block.blocks), times(warps, block.warps),
            times(registers, block.registers), times(shared_bytes, block.shared_bytes),
            times(barriers, block.barriers)};
  }
  /// How many fit in all of them.
  std::uint64_t room_for(const SmResources& block) const {
    const SmResources most = limits_for(block);
    return std::min({most.blocks, most.warps, most.registers, most.shared_bytes, most.barriers});
  }

  void take(const SmResources& block) {
    blocks -= block.blocks;
    warps -= block.warps;
    registers -= block.registers;
    shared_bytes -= block.shared_bytes;
    barriers -= block.barriers;
  }
  void give_back(const SmResources& block) {
    blocks += block.blocks;
    warps += block.warps;
    registers += block.registers;
    shared_bytes += block.shared_bytes;
    barriers += block.barriers;
  }
};

/// Without a count from the user, the assembler is taken to spill until the block fits.
inline std::uint32_t registers_that_fit(const SmSettings& sm, KernelShape kernel) {
  constexpr std::uint32_t fewest = 16;
  kernel.thread_registers = std::min(kernel.thread_registers, sm.max_thread_registers);
  while (kernel.thread_registers > fewest &&
         SmResources::of_block(sm, kernel).registers > sm.registers) {
    --kernel.thread_registers;
  }
  return kernel.thread_registers;
}

}  // namespace uvasim::gpu
