// `sampled` against `fast`.

#include <fmt/format.h>

#include "tests/models/bench.hpp"
#include "tests/properties/dice.hpp"

namespace uvasim::testing {
namespace {

// Short spells, so that small work is sampled as large work is by default.
const Settings sampled{"sim.fidelity=sampled", "sim.sampling.spell=4000"};

/// Rounds of launches that are alike, grow or are long, and of copies, on one or two streams.
std::string random_application(std::uint64_t seed) {
  properties::Dice dice(seed);
  std::string steps;
  for (std::uint64_t count = 1 + dice.below(3); count > 0; --count) {
    const std::uint64_t blocks = 32 << dice.below(4);
    const std::string stream = dice.pick({"one", "one", "two"});
    const std::string out = "out_" + stream;
    const auto launch = [&](const std::string& kernel, const std::string& grid,
                            const std::string& args) {
      return fmt::format("launch: {{kernel: {}, grid: {}, block: 128, args: [{}], stream: {}}}",
                         kernel, grid, args, stream);
    };
    const std::vector<std::string> choices{
        launch("add_one", std::to_string(blocks), "in, " + out),
        launch("add_one", fmt::format("{} + 2 * i", blocks), "in, " + out),
        launch("add_one", "2048", "in, " + out),
        launch("look_up", std::to_string(blocks / 4), "in, 262143, " + out),
        launch("gather", std::to_string(blocks / 4), "in, 4 + 4 * (i % 8), " + out),
        fmt::format("copy: {{from: near, to: {}, bytes: {}, stream: {}}}", out, blocks * KiB,
                    stream)};
    steps += fmt::format("        - {}\n", choices[dice.below(choices.size())]);
  }
  return fmt::format(R"(
buffers:
  in: {{size: 1 MiB, type: u32, fill: iota, memory: {}}}
  near: {{size: 1 MiB, fill: 3, memory: pinned}}
  out_one: {{size: 1 MiB, memory: gpu0}}
  out_two: {{size: 1 MiB, memory: gpu0}}
steps:
  - repeat:
      times: 30
      index: i
      steps:
{})",
                     dice.pick({"gpu0", "gpu0", "gpu0", "managed", "pinned"}), steps);
}

double error_of(const Outcome& estimate, const Outcome& truth) {
  return std::abs(to_nanoseconds(estimate.time) / to_nanoseconds(truth.time) - 1);
}

}  // namespace

TEST_CASE("A sampled run's interval holds the time of a fast one, and is narrow", "[.][interval]") {
  constexpr int runs = 30;
  int held = 0;
  int estimated = 0;
  double errors = 0;
  double widths = 0;
  for (int seed = 1; seed <= runs; ++seed) {
    const std::string text = random_application(seed);
    const Outcome estimate = run(text, sampled);
    const Outcome truth = run(text);
    INFO(text);
    CHECK(estimate.count("gpu0.warp_instructions") == truth.count("gpu0.warp_instructions"));
    CHECK(error_of(estimate, truth) < 0.15);
    CHECK_FALSE(truth.interval);
    REQUIRE(estimate.interval);
    const auto [low, high] = *estimate.interval;
    held += low <= truth.time && truth.time <= high ? 1 : 0;
    estimated += low < high ? 1 : 0;
    errors += error_of(estimate, truth) / runs;
    widths += to_nanoseconds(high - low) / to_nanoseconds(estimate.time) / runs;
  }
  // An interval that holds 19 times in 20 misses more than 4 of 30 once in 60.
  CHECK(held >= runs - 4);
  CHECK(estimated > runs / 2);
  CHECK(errors < 0.02);
  CHECK(widths < 0.12);
}

TEST_CASE("A kernel that another starves does not stay slow after that has ended") {
  const std::string text = R"(
buffers:
  in: {size: 1 MiB, type: u32, fill: iota, memory: pinned}
  near: {size: 1 MiB, fill: 3, memory: pinned}
  out_one: {size: 1 MiB, memory: gpu0}
  out_two: {size: 1 MiB, memory: gpu0}
steps:
  - repeat:
      times: 10
      index: i
      steps:
        - launch: {kernel: add_one, grid: 64 + 2 * i, block: 128, args: [in, out_one], stream: one}
        - launch: {kernel: look_up, grid: 64, block: 128, args: [in, 262143, out_two], stream: two})";
  CHECK(error_of(run(text, sampled), run(text)) < 0.1);
}

TEST_CASE("What is not timed is still computed, translated and migrated") {
  const std::string text = R"(
set: {gpu0.memory.size: 8 MiB}
buffers:
  data: {type: u32, size: 12 MiB, memory: managed}
  wanted: {type: u32, size: 12 MiB, memory: pageable, fill: 3}
steps:
  - repeat: {times: 3, steps: [launch: {kernel: add_one, grid: 12288, block: 256, args: [data, data]}]}
  - expect: {buffer: data, equals: wanted})";
  const Outcome estimate = run(text, sampled);
  const Outcome truth = run(text);
  CHECK(estimate.interval->first < estimate.interval->second);
  for (const std::string bytes : {"driver.migrated_bytes", "driver.evicted_bytes"})
    CHECK(estimate.count(bytes) == Approx(truth.count(bytes)).epsilon(0.05));
  CHECK(error_of(estimate, truth) < 0.15);
}

TEST_CASE("A long copy moves in large pieces, in the time and with the traffic of small ones") {
  const std::string text = fmt::format(R"(
buffers:
  from: {{type: u32, size: 32 MiB, memory: {}, fill: iota}}
  to: {{type: u32, size: 32 MiB, memory: gpu0}}
steps:
  - copy: {{from: from, to: to}}
  - expect: {{buffer: to, equals: from}})",
                                       GENERATE("pinned", "pageable", "gpu0"));
  const Outcome estimate = run(text, sampled);
  const Outcome truth = run(text);
  INFO(text);
  CHECK(estimate.interval->first < estimate.interval->second);
  CHECK(error_of(estimate, truth) < 0.02);
  for (std::size_t link = 0; link < truth.links.size(); ++link) {
    CHECK(estimate.links[link].downstream_bytes ==
          Approx(truth.links[link].downstream_bytes).epsilon(0.02));
  }
}

TEST_CASE("Sampled copies that share a link slow each other") {
  const std::string text = R"(
buffers:
  from: {size: 16 MiB, memory: pinned}
  first: {size: 16 MiB, memory: gpu0}
  second: {size: 4 MiB, memory: gpu1}
steps:
  - copy: {from: from, to: first, stream: a}
  - delay: {time: 1 ms}
  - copy: {from: from, to: second, stream: b})";
  CHECK(error_of(run(text, sampled), run(text)) < 0.02);
}

TEST_CASE("Copies that go on sharing a link are skipped at the rate that they have together") {
  const auto [bytes, times] = GENERATE(table<std::string, int>({{"256 KiB", 150}, {"8 MiB", 10}}));
  const std::string second = GENERATE("from: there, to: back", "from: back, to: there");
  const std::string text = fmt::format(R"(
platform: h100-pcie5
set: {{gpu0.copy_engines.buffer: 512 KiB}}
buffers:
  from: {{size: {0}, memory: pinned}}
  back: {{size: {0}, memory: pinned}}
  first: {{size: {0}, memory: gpu0}}
  there: {{size: {0}, memory: gpu0}}
steps:
  - repeat:
      times: {1}
      steps: [copy: {{from: from, to: first, stream: a}}, copy: {{{2}, stream: b}}])",
                                       bytes, times, second);
  INFO(text);
  const Outcome estimate = run(text, sampled);
  CHECK(error_of(estimate, run(text)) < 0.03);
  // Only what is estimated widens the interval, by a hundredth of it at least.
  CHECK(estimate.interval->second - estimate.time > estimate.time / 200);
}

TEST_CASE("A small staged copy leaves its bytes in the CPU's caches") {
  const std::string text = R"(
platform: h100-pcie5
buffers: {own: {size: 2 MiB, memory: gpu0}, result: {size: 2 MiB, memory: pageable}}
steps: [copy: {from: own, to: result}, host: {read: result}])";
  CHECK(error_of(run(text, sampled), run(text)) < 0.02);
}

TEST_CASE("A core's long pass over memory is sampled too") {
  const std::string text = R"(
buffers:
  data: {size: 32 MiB, memory: pageable}
  wanted: {size: 32 MiB, memory: pageable, fill: 7}
steps:
  - host: {write: data, value: 7}
  - host: {read: data}
  - expect: {buffer: data, equals: wanted})";
  const Outcome estimate = run(text, sampled);
  CHECK(estimate.interval->first < estimate.interval->second);
  CHECK(error_of(estimate, run(text)) < 0.03);
}

}  // namespace uvasim::testing
