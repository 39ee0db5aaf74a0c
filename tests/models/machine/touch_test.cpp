#include <fmt/format.h>

#include "tests/models/bench.hpp"

namespace uvasim::testing {
namespace {

Outcome run_on_buffer_in(const std::string& memory, const std::string& step) {
  return run(fmt::format(R"(
set: {{gpu0.sms: 32}}
buffers:
  data: {{type: u32, size: 8 MiB, fill: 5, memory: {}}}
  same: {{type: u32, size: 8 MiB, fill: 5, memory: pageable}}
  out: {{size: 8 MiB, memory: gpu0}}
steps:
  - {}
  - expect: {{buffer: data, equals: same}})",
                         memory, step));
}

double time_in(const std::string& memory, const std::string& keys) {
  return run_on_buffer_in(memory, "touch: {name: it, " + keys + "}").duration("it");
}

}  // namespace

TEST_CASE("A footprint takes about as long as the kernel that it stands for") {
  const std::string memory = GENERATE("gpu0", "pinned", "managed");
  CAPTURE(memory);
  const Outcome kernel = run_on_buffer_in(
      memory, "launch: {name: it, kernel: add_one, grid: 8192, block: 256, args: [data, out]}");
  CHECK(time_in(memory, "read: data, write: out") ==
        Approx(kernel.duration("it")).epsilon(memory == "managed" ? 0.5 : 0.25));
}

TEST_CASE("Over a link, a footprint pays for the lines that it uses, as often as it does") {
  const double whole = time_in("pinned", "read: data");
  CHECK(time_in("pinned", "read: data, share: 0.25") == Approx(whole / 4).epsilon(0.1));
  CHECK(time_in("pinned", "read: data, bytes: 4 MiB") == Approx(whole / 2).epsilon(0.1));
  CHECK(time_in("pinned", "read: data, fetches: 3") == Approx(3 * whole).epsilon(0.1));
  CHECK(time_in("pinned", "write: data") == Approx(8 * MiB / link_write_rate).epsilon(0.25));
}

TEST_CASE("Long footprints pay for all of their bytes, though few are timed") {
  const Outcome outcome = run(R"(
platform: h100-pcie5
buffers: {near: {size: 256 MiB, memory: gpu0}, far: {size: 256 MiB, memory: pinned}}
steps:
  - repeat: {times: 4, steps: [touch: {read: near}]}
  - touch: {name: short, read: far, bytes: 4 MiB}
  - repeat: {times: 4, steps: [touch: {name: long, read: far}]})");
  CHECK(outcome.links.at(0).downstream_bytes == Approx(GiB + 4 * MiB).epsilon(0.04));
  CHECK(outcome.duration("long") == Approx(64 * outcome.duration("short")).epsilon(0.06));
}

TEST_CASE("A long footprint is not taken to go on as it starts") {
  const auto [memory, keys] = GENERATE(table<std::string, std::string>(
      {{"pageable", "read: data, bytes: 32 MiB"},
       {"pageable", "read: data, bytes: 32 MiB, pattern: random, size: 32"},
       {"pinned", "read: data, bytes: 32 MiB, pattern: random, size: 32"},
       {"gpu0", "write: data"},
       {"gpu0", "write: data, pattern: random, size: 32"},
       {"gpu0", "read: data, bytes: 4 MiB, pattern: random, size: 32, fetches: 32"}}));
  const std::string text = fmt::format(R"(
platform: h100-pcie5
design: svm
buffers: {{data: {{size: 192 MiB, memory: {}}}}}
steps: [touch: {{name: it, {}}}])",
                                       memory, keys);
  INFO(text);
  const Outcome estimate = run(text);
  CHECK(estimate.duration("it") ==
        Approx(run(text, {"sim.sampling.spell=1e9"}).duration("it")).epsilon(0.1));
  CHECK(estimate.interval.has_value());
}

TEST_CASE("A footprint does not take the rate of one that needs fewer translations") {
  const auto [earlier, keys] = GENERATE(table<std::string, std::string>(
      {{"bytes: 64 MiB", "share: 0.03"},
       {"bytes: 16 MiB, pattern: random", "pattern: random, share: 0.03"}}));
  const auto time_after = [own = keys](const std::string& first) {
    return run(fmt::format(R"(
platform: h100-pcie5
design: svm
buffers: {{first: {{size: 64 MiB}}, data: {{size: 1 GiB}}}}
steps: [touch: {{read: first, {}}}, touch: {{name: it, read: data, {}}}])",
                           first, own))
        .duration("it");
  };
  CAPTURE(keys);
  CHECK(time_after(earlier) == Approx(time_after("bytes: 4 KiB")).epsilon(0.1));
}

TEST_CASE("Footprints in several streams share a link") {
  const auto time_of = [](const std::string& other_stream) {
    return to_nanoseconds(run(fmt::format(R"(
platform: h100-pcie5
buffers: {{data: {{size: 16 MiB, memory: pinned}}}}
steps:
  - repeat: {{times: 12, steps: [touch: {{read: data, stream: a}}, touch: {{read: data, stream: {}}}]}})",
                                          other_stream))
                              .time);
  };
  CHECK(time_of("b") == Approx(time_of("a")).epsilon(0.05));
}

TEST_CASE("A footprint migrates whole pages, however little of them it uses") {
  const std::string pattern = GENERATE("sequential", "random");
  const Outcome sparse =
      run_on_buffer_in("managed", "touch: {read: data, share: 0.03, pattern: " + pattern + "}");
  CHECK(sparse.count("driver.migrated_bytes") == 8 * MiB);
}

TEST_CASE("A footprint takes its time, unless its memory is slower") {
  CHECK(time_in("gpu0", "read: data, time: 900 us") == Approx(900e3).epsilon(0.02));
  CHECK(time_in("pinned", "read: data, time: 900 us") ==
        Approx(time_in("pinned", "read: data")).epsilon(0.05));
}

TEST_CASE("A footprint faults where its kernel would") {
  run_on_buffer_in("pageable", "touch: {read: data, fault: illegal_address}");
}

TEST_CASE("Mistakes in a footprint are named") {
  const auto [keys, message] = GENERATE(table<std::string, std::string>(
      {{"share: 1", "needs something to 'read' or to 'write'"},
       {"read: data, share: 0", "above 0, and at most 1"},
       {"read: data, fetches: 0.5", "for fewer lines, give 'share'"},
       {"read: data, pattern: chase", "sequential"}}));
  CHECK_THROWS_WITH(time_in("gpu0", keys), Contains(message));
}

}  // namespace uvasim::testing
