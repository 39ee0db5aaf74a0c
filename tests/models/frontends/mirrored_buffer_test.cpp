#include "tests/models/bench.hpp"

namespace uvasim::testing {
namespace {

/// `x` has a fill and `y` has none.
Outcome with_steps(const Names& steps, const std::string& design = "uva") {
  std::string text = "design: " + design + R"(
buffers:
  x: {type: u32, count: 1024, fill: 10}
  y: {type: u32, count: 1024}
  placed: {type: u32, count: 1024, memory: gpu1}
steps:)";
  for (const std::string& step : steps) text += "\n  - " + step;
  return run(text);
}

std::string add_one(const std::string& arguments, const std::string& keys = "") {
  return "launch: {kernel: add_one, grid: 4, block: 256, args: [" + arguments + "]" + keys + "}";
}

std::string expect_value(const std::string& buffer, int value) {
  return "expect: {buffer: " + buffer + ", values: [" + std::to_string(value) + "]}";
}

}  // namespace

TEST_CASE("An input goes to the GPU once, and an output comes back when the host names it") {
  const Outcome outcome = with_steps({add_one("x, y"), add_one("x, y"), "host: {read: x}",
                                      "host: {read: y}", "host: {read: y}", expect_value("y", 11)});
  CHECK(outcome.implicit_copies() == Names{"x to gpu0", "y to cpu"});
}

TEST_CASE("`expect` looks at the newest half and copies nothing") {
  CHECK(with_steps({add_one("x, y"), expect_value("y", 11)}).implicit_copies() ==
        Names{"x to gpu0"});
}

TEST_CASE("A write on the host makes the GPU's half stale") {
  const Outcome outcome = with_steps({add_one("x, y"), "host: {write: x, bytes: 1, value: 40}",
                                      add_one("x, y"), expect_value("y", 41)});
  CHECK(outcome.implicit_copies() == Names{"x to gpu0", "x to gpu0"});
  CHECK(outcome.count("gpu0.link.downstream_bytes") == 4096 + 1);
}

TEST_CASE("A mirrored buffer follows its writers from GPU to GPU") {
  const Outcome outcome = with_steps(
      {add_one("x, x"), add_one("x, x", ", device: gpu1"), add_one("x, x"), expect_value("x", 13)});
  CHECK(outcome.implicit_copies() == Names{"x to gpu0", "x to gpu1", "x to gpu0"});
}

TEST_CASE("A kernel in another stream waits for the copy that brings its input") {
  const Outcome outcome =
      with_steps({"delay: {name: busy, device: gpu0, stream: s, time: 200 us}",
                  "dma: {device: gpu0, read: x, size: 4096, count: 1, stream: s}",
                  add_one("x, y", ", stream: t, name: second"), expect_value("y", 11)},
                 "uva-pinned");
  CHECK(outcome.implicit_copies() == Names{"x to gpu0"});
  CHECK(outcome.start("second") > outcome.end("busy"));
}

TEST_CASE("`copy` reads the newest half of a mirrored buffer") {
  const Outcome outcome =
      with_steps({add_one("x, x"), "copy: {from: x, to: placed}", expect_value("placed", 11)});
  CHECK(outcome.implicit_copies() == Names{"x to gpu0"});
}

TEST_CASE("A copy into part of a mirrored buffer keeps the rest") {
  const Outcome outcome =
      with_steps({add_one("x, y"), "copy: {from: x, to: y + 4, bytes: 4}", "host: {read: y}",
                  "expect: {buffer: y, values: [11, 10, 11]}"});
  CHECK(outcome.expectations_held == 1);
}

TEST_CASE("The design decides how one workload's data reaches the GPU") {
  const auto [design, copies, staged] = GENERATE(table<std::string, std::size_t, Counter>(
      {{"uva", 2, 2 * 4096}, {"uva-pinned", 2, 0}, {"zero-copy", 0, 0}}));
  const Outcome outcome =
      with_steps({add_one("x, y"), "host: {read: y}", expect_value("y", 11)}, design);
  CHECK(outcome.implicit_copies().size() == copies);
  CHECK(outcome.count("driver.staged_bytes") == staged);
  CHECK(outcome.count("gpu0.link.downstream_bytes") == 4096);
  CHECK(outcome.count("gpu0.link.upstream_bytes") == 4096);
}

}  // namespace uvasim::testing
