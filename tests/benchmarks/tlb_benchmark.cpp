#include <benchmark/benchmark.h>

#include "models/hardware/translation/tlb.hpp"
#include "sim/base/random.hpp"

namespace uvasim {
namespace {

/// Random look-ups among so many pages, with a fill after each miss.
void tlb_look_up(benchmark::State& state) {
  Tlb tlb({.entries = static_cast<std::uint32_t>(state.range(0)),
           .ways = static_cast<std::uint32_t>(state.range(1))},
          0);
  const auto pages = static_cast<std::uint64_t>(state.range(2));
  Random random(1);
  double misses = 0;
  for ([[maybe_unused]] auto turn : state) {
    const VirtualAddress address{random.below(pages) * base_page_size};
    if (tlb.find(0, address) != nullptr) continue;
    tlb.insert(0, address, {{{address.value}, 12}});
    ++misses;
  }
  state.SetItemsProcessed(state.iterations());
  state.counters["miss_rate"] = {misses, benchmark::Counter::kAvgIterations};
}

BENCHMARK(tlb_look_up)
    ->ArgNames({"entries", "ways", "pages"})
    ->Args({16, 16, 1})
    ->Args({16, 16, 16})
    ->Args({128, 128, 4096})
    ->Args({1536, 4, 1536})
    ->Args({1536, 4, 65536});

}  // namespace
}  // namespace uvasim
