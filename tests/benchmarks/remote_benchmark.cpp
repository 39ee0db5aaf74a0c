#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "models/machine/simulation.hpp"

namespace uvasim {
namespace {

/// The lines of 128 bytes that a kernel reads or writes in a second of the host's time.
void kernel_lines(benchmark::State& state, const char* platform, const char* memory) {
  constexpr std::uint64_t bytes = 16 * MiB;
  const std::string text = fmt::format(R"(
platform: {0}
modules: [kernels.ptx]
buffers:
  in: {{size: {2}, memory: {1}, fill: 1}}
  out: {{size: {2}, memory: {1}}}
steps:
  - launch: {{kernel: add_one, grid: {2} / 1024, block: 256, args: [in, out]}})",
                                       platform, memory, bytes);
  const scenario::Scenario scenario = scenario::load_scenario(
      SourceFile{UVASIM_SOURCE_DIR "/tests/models/lines.yaml", text}, {}, settings_catalogue());
  for ([[maybe_unused]] auto turn : state)
    benchmark::DoNotOptimize(simulate(scenario, {.functional = state.range(0) != 0}));
  state.SetItemsProcessed(state.iterations() * std::int64_t{2 * bytes / 128});
}

void timed_and_not(benchmark::internal::Benchmark* each) {
  each->ArgName("functional")->Arg(0)->Arg(1)->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(kernel_lines, own_memory, "h100-pcie5", "gpu0")->Apply(timed_and_not);
BENCHMARK_CAPTURE(kernel_lines, over_pcie, "h100-pcie5", "pinned")->Apply(timed_and_not);
BENCHMARK_CAPTURE(kernel_lines, through_a_switch, "eight-gpu-nvlink", "pinned")
    ->Apply(timed_and_not);
BENCHMARK_CAPTURE(kernel_lines, coherent, "coherent-superchip", "pinned")->Apply(timed_and_not);

}  // namespace
}  // namespace uvasim
