// No result depends on the number of host threads.

#include <fmt/format.h>

#include <map>

#include "models/machine/simulation.hpp"
#include "tests/models/bench.hpp"

namespace uvasim::testing {

TEST_CASE("Host threads change no byte, time or statistic") {
  const std::string memory = GENERATE("gpu0", "pinned", "managed");
  const std::string mode = GENERATE("functional", "sampled", "fast");
  // Atomics, locks, barriers, and blocks that race for the same words.
  const std::string text = fmt::format(R"(
set: {{gpu0.sms: 12}}
buffers:
  in: {{type: u32, size: 1 MiB, fill: iota, memory: {0}}}
  out: {{type: u32, size: 1 MiB, memory: {0}}}
  raced: {{type: u32, size: 1 MiB, memory: {0}}}
  tickets: {{type: u32, size: 1 MiB, memory: gpu0}}
  words: {{type: u32, size: 4 KiB, memory: gpu0}}
steps:
  - repeat:
      times: 4
      steps:
        - launch: {{kernel: add_one, grid: 2048, block: 128, args: [in, out]}}
        - launch: {{kernel: look_up, grid: 64, block: 128, args: [out, 262143, in]}}
        - launch: {{kernel: add_one, grid: 512, block: 128, args: [raced, raced + 4096]}}
        - launch: {{kernel: pass_across_barrier, grid: 256, block: 256, args: [tickets, 4, out]}}
        - launch: {{kernel: take_tickets, grid: 64, block: 128, args: [words + 1024, tickets]}}
  - launch: {{kernel: count_under_lock, grid: 16, block: 1, args: [words]}})",
                                       memory);
  const auto outcome_with = [&](unsigned threads) {
    std::map<std::string, std::vector<std::byte>> contents{
        {"in", {}}, {"out", {}}, {"raced", {}}, {"tickets", {}}, {"words", {}}};
    const Result result =
        simulate(load(text, {mode == "sampled" ? "sim.fidelity=sampled" : "sim.fidelity=fast",
                             "sim.sampling.spell=4000"}),
                 {.functional = mode == "functional", .threads = threads, .contents = &contents});
    REQUIRE(name_of(result.status) == "ok");
    std::map<std::string, decltype(Statistic::value)> counts{{"time", to_nanoseconds(result.time)}};
    for (const Statistic& each : result.stats) counts[each.name] = each.value;
    return std::pair(counts, contents);
  };
  CAPTURE(memory, mode);
  const auto [counts, contents] = outcome_with(1);
  for (const unsigned threads : {2, 5}) {
    const auto other = outcome_with(threads);
    for (const auto& [name, value] : counts) {
      if (other.first.at(name) != value)
        FAIL_CHECK(name << " differs with " << threads << " threads");
    }
    const bool has_same_bytes = other.second == contents;
    CHECK(has_same_bytes);
  }
}

}  // namespace uvasim::testing
