#include <benchmark/benchmark.h>

#include <cstdint>
#include <limits>
#include <string>

#include "sim/ptx/block.hpp"
#include "sim/ptx/simt/direct_memory.hpp"

namespace uvasim::ptx {
namespace {

/// A kernel that does `body` 64 times, with two tiles of 16 by 16 words to work on.
std::string loop_around(const std::string& body) {
  return R"(.version 8.0
.target sm_90
.entry k(.param .u64 data) {
  .reg .pred %p; .reg .b32 %t, %i, %n, %row, %column; .reg .f32 %a, %b, %sum; .reg .b64 %at;
  .shared .align 16 .f32 left[256], right[256];
  mov.u32 %t, %tid.x; mov.u32 %n, %t; mov.u32 %i, 0; mov.f32 %sum, 1.0;
  ld.param.u64 %at, [data]; mad.wide.u32 %at, %t, 4, %at;
  and.b32 %row, %t, 0xf0; mad.lo.u32 %row, %row, 4, left;
  and.b32 %column, %t, 15; mad.lo.u32 %column, %column, 4, right;
again:
)" + body +
         R"(
  add.u32 %i, %i, 1; setp.lt.u32 %p, %i, 64; @%p bra again;
  st.global.v2.b32 [0], {%n, %sum};
})";
}

/// Every address lies in one page of the host's.
struct OnePage : simt::PageFinder {
  simt::DirectPage find(std::uint64_t /*address*/, bool /*is_write*/) override {
    return {.bytes = bytes.data(), .is_large = true};
  }
  std::vector<std::byte> bytes{simt::DirectPage::large};
};

void executor(benchmark::State& state, const char* body) {
  const auto module = load_module({"benchmark.ptx", loop_around(body)});
  const Launch launch{
      .kernel = module->find_kernel("k"), .block = {256}, .parameters = std::vector<std::byte>(8)};
  Block block(launch);
  OnePage pages;
  simt::DirectMemory memory;
  memory.begin(pages, true);
  for ([[maybe_unused]] const auto iteration : state) {
    for (block.start(0, 0); !block.finished(); memory.clear_uses()) {
      simt::UntimedTurn turn{.memory = &memory, .ready = (1U << block.warp_count()) - 1};
      turn.left.fill(std::numeric_limits<std::int32_t>::max());
      block.run_untimed(turn);
    }
  }
  state.counters["per_warp_instruction"] = {
      static_cast<double>(block.take_counts().warp_instructions),
      benchmark::Counter::kIsRate | benchmark::Counter::kInvert};
}

BENCHMARK_CAPTURE(executor, arithmetic, R"(
  fma.rn.f32 %sum, %sum, 0.999, 0.5; mad.lo.u32 %n, %n, 69069, 1;
  fma.rn.f32 %sum, %sum, 0.999, 0.5; xor.b32 %n, %n, %t;)");

BENCHMARK_CAPTURE(executor, divergence, R"(
  mad.lo.u32 %n, %n, 69069, 1; setp.lt.s32 %p, %n, 0; @%p bra other;
  add.f32 %sum, %sum, 1.0; bra joined;
  other: sub.f32 %sum, %sum, 1.0; joined:)");

BENCHMARK_CAPTURE(executor, shared_tiles, R"(
  ld.shared.f32 %a, [%row]; ld.shared.f32 %b, [%column]; fma.rn.f32 %sum, %a, %b, %sum;
  ld.shared.f32 %a, [%row+4]; ld.shared.f32 %b, [%column+64]; fma.rn.f32 %sum, %a, %b, %sum;
  bar.sync 0;)");

BENCHMARK_CAPTURE(executor, global_accesses, R"(
  ld.global.f32 %a, [%at]; add.f32 %a, %a, %sum; st.global.f32 [%at], %a; add.s64 %at, %at, 1024;)");

BENCHMARK_CAPTURE(executor, halves, R"(
  fma.rn.f16x2 %n, %n, 0x3BFF3BFF, %t; add.bf16x2 %n, %n, %t;
  fma.rn.f16x2 %n, %n, 0x3BFF3BFF, %t; mul.f16x2 %n, %n, %t;)");

BENCHMARK_CAPTURE(executor, tensor_core, R"(
  mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32
      {%sum, %a, %b, %n}, {%t, %t, %t, %t}, {%t, %i}, {%sum, %a, %b, %n};)");

}  // namespace
}  // namespace uvasim::ptx
