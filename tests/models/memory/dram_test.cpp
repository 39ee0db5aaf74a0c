#include "models/hardware/memory/dram.hpp"

#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/models/lab.hpp"
#include "tests/models/statistic.hpp"

namespace uvasim {
namespace {

using testing::counter;

/// A burst of 64 bytes takes 4 ns of a channel.
MemorySettings dram_of(std::uint32_t channels) {
  return {.bandwidth = {16e9 * channels},
          .efficiency = 1,
          .latency = Latency::of(50ns),
          .channels = channels,
          .banks = 8,
          .row_size = 1024,
          .burst_size = 64,
          .activate_interval = Latency::of(20ns)};
}

/// Asks for all the bursts at once.
double nanoseconds_to_write(const MemorySettings& settings, std::uint64_t bursts,
                            std::uint64_t stride) {
  testing::Lab environment;
  Dram dram({environment, "dram"}, settings, {});
  Time done{};
  for (std::uint64_t burst = 0; burst < bursts; ++burst) {
    done = std::max(done, dram.serve({{burst * stride}, 64, AccessType::write}, 0ns));
  }
  return to_nanoseconds(done);
}

}  // namespace

TEST_CASE("An idle DRAM reads in its latency plus whole bursts") {
  testing::Lab environment;
  Dram dram({environment, "dram"}, dram_of(1), {});
  CHECK(dram.serve({{0}, 4}, 1us) == 1us + 50ns + 4ns);
  CHECK(dram.serve({{62}, 4}, 2us) == 2us + 50ns + 8ns);
  CHECK(counter(environment.statistics, "dram.read_bytes") == 3 * 64);
  CHECK(counter(environment.statistics, "dram.activations") == 1);
}

TEST_CASE("DRAM streams at its bandwidth times its efficiency") {
  MemorySettings settings = dram_of(GENERATE(1, 4, 5));
  settings.efficiency = GENERATE(1.0, 0.8);
  const double bytes_per_nanosecond = 16 * settings.channels * settings.efficiency;
  CHECK(nanoseconds_to_write(settings, 32768, 64) ==
        Approx(32768 * 64 / bytes_per_nanosecond).epsilon(0.02));
}

TEST_CASE("A row for each access limits DRAM to its rate of activations") {
  const std::uint32_t channels = GENERATE(1, 4);
  CHECK(nanoseconds_to_write(dram_of(channels), 4000, 1024) ==
        Approx(4000.0 * 20 / channels).epsilon(0.02));
}

}  // namespace uvasim
