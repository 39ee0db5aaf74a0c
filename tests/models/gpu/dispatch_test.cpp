#include <algorithm>
#include <catch2/catch.hpp>

#include "models/hardware/gpu/kernels/occupancy.hpp"
#include "tests/models/gpu/scripted_gpu.hpp"

namespace uvasim::testing {
namespace {

/// Two SMs, on which a block of `lasting()` takes 2000 cycles.
gpu::GpuSettings two_sms() {
  gpu::GpuSettings settings = plain_gpu();
  settings.sms = 2;
  settings.sm.max_blocks = 4;
  settings.sm.max_warps = 12;
  settings.sm.shared_memory = 64 * KiB;
  settings.sm.fp64 = {Latency::of_cycles(2000), Latency::of_cycles(1)};
  return settings;
}

std::vector<Script> lasting(std::size_t warps) {
  return std::vector(warps, Script().clock().compute(simt::OpClass::fp64, 1, 2).clock(2));
}

Cycle start_of(const BlockRecord& block) { return block.warps.at(0).at(0); }
Cycle end_of(const BlockRecord& block) { return block.warps.at(0).at(1); }

}  // namespace

TEST_CASE("Occupancy is the least that blocks, warps, registers and shared memory allow") {
  const gpu::SmSettings sm{.max_warps = 64,
                           .max_blocks = 32,
                           .registers = 65536,
                           .register_unit = 256,
                           .shared_memory = 100 * KiB,
                           .shared_unit = 128,
                           .shared_reserved = KiB,
                           .schedulers = 4};
  const auto blocks = [&](std::uint32_t threads, std::uint32_t registers, std::uint64_t shared) {
    const gpu::KernelShape kernel{"", 1, threads, registers, shared};
    return gpu::SmResources::of_sm(sm).room_for(gpu::SmResources::of_block(sm, kernel));
  };
  CHECK(blocks(32, 16, 0) == 32);
  CHECK(blocks(65, 16, 0) == 64 / 3);
  CHECK(blocks(256, 32, 0) == 8);
  CHECK(blocks(256, 33, 0) == 6);   // 33 registers become 40
  CHECK(blocks(32, 168, 0) == 12);  // three warps fit each quarter of the registers
  CHECK(blocks(32, 176, 0) == 8);   // and now two, though eleven would fit the whole
  CHECK(blocks(1024, 65, 0) == 0);
  CHECK(blocks(32, 16, 24 * KiB) == 4);
  CHECK(blocks(32, 16, 24 * KiB + 1) == 3);
}

TEST_CASE("As many blocks run at once as the SMs have room for, and the rest follow") {
  const auto [warps, shared_bytes, on_an_sm] =
      GENERATE(table<std::size_t, std::uint64_t, int>({{1, 0, 4}, {4, 0, 3}, {1, 40 * KiB, 1}}));
  ScriptedKernel kernel(lasting(warps), 24, shared_bytes);
  run_kernels(two_sms(), {&kernel}, GENERATE(Fidelity::fast, Fidelity::exact));

  std::ptrdiff_t most = 0;
  for (const BlockRecord& block : kernel.blocks) {
    most = std::max(most, std::ranges::count_if(kernel.blocks, [&](const BlockRecord& other) {
                      return other.sm == block.sm && start_of(other) <= start_of(block) &&
                             end_of(other) > start_of(block);
                    }));
  }
  CHECK(most == on_an_sm);
  CHECK(std::ranges::count(kernel.blocks, 0U, &BlockRecord::sm) == 12);
}

TEST_CASE("Blocks go round the SMs, one in each interval of the dispatcher") {
  gpu::GpuSettings settings = two_sms();
  settings.launch.block_interval = Latency::of_cycles(70);
  ScriptedKernel kernel(lasting(1), 6);
  run_kernels(settings, {&kernel});
  for (unsigned block = 0; block < 6; ++block) {
    CHECK(kernel.blocks[block].sm == block % 2);
    CHECK(start_of(kernel.blocks[block]) - start_of(kernel.blocks[0]) == 70 * block);
  }
}

TEST_CASE("A second kernel runs beside the first if that leaves room") {
  const auto [first_blocks, overlaps] =
      GENERATE(table<std::uint64_t, bool>({{1, true}, {7, true}, {8, false}}));
  ScriptedKernel first(lasting(1), first_blocks);
  ScriptedKernel second(lasting(2));
  run_kernels(two_sms(), {&first, &second});
  CHECK((start_of(second.blocks[0]) < end_of(first.blocks[0])) == overlaps);
}

}  // namespace uvasim::testing
