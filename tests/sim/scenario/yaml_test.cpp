#include <fmt/format.h>

#include "sim/base/random.hpp"
#include "tests/sim/scenario/bench.hpp"

namespace uvasim::scenario {

TEST_CASE("A byte-order mark and CRLF change nothing") {
  const Bench bench;
  CHECK(bench.load("\xEF\xBB\xBFname: Test\r\nbuffers:\r\n  a:\r\n    size: 4 KiB\r\n")
            .buffers.at(0)
            .bytes == 4096);
  CHECK_THAT(bench.error("\xEF\xBB\xBFname: Test\r\nparams: {a: 1 / 0}\r\n"), StartsWith("2:15:"));
}

TEST_CASE("Anchors and merge keys work, and a mapping's own keys win") {
  const Scenario scenario = Bench().load(R"(
buffers:
  a: &base {type: u32, count: 4, memory: pinned}
  b: *base
  c: {count: 8, <<: [*base, {page_size: 2 MiB, memory: gpu0}]}
)");
  CHECK(scenario.buffers.at(1).bytes == 16);
  CHECK(scenario.buffers.at(2).bytes == 32);
  CHECK(scenario.buffers.at(2).memory == Memory::pinned);
  CHECK(scenario.buffers.at(2).page_size == 2 * MiB);
}

TEST_CASE("Unknown and repeated keys are errors") {
  const Bench bench;
  CHECK(bench.error("name: a\nbufers: {}") ==
        "2:1: unknown scenario key 'bufers'; did you mean 'buffers'?");
  CHECK(bench.error("name: a\nname: b") == "2:1: the key 'name' is repeated");
  CHECK_THAT(bench.error("set: {gpu0.link.gen: 1, gpu0: {link: {gen: 2}}}"), Contains("repeated"));
  CHECK_THAT(bench.error("buffers: {a: {size:4}}"), Contains("space after the colon"));
  CHECK_THAT(bench.error("version: 2"), Contains("only version 1"));
}

TEST_CASE("YAML's own traps are explained") {
  const Bench bench;
  CHECK_THAT(bench.error("params: {a: min(1, 64), b: min(2, 64)}"),
             StartsWith("1:13:") && Contains("quote it"));
  CHECK_THAT(bench.error("params:\n\tn: 1"), StartsWith("2:1:") && Contains("tabs"));
  CHECK_THAT(bench.error("params: {n: 1\nsteps: []"), StartsWith("1:9:") && Contains("not closed"));
  CHECK_THAT(bench.error("set: {*.link.gen: 1}"), Contains("in quotes"));
  CHECK(bench.error("params:\n  n:\n\nsteps: []") == "2:3: a value is missing here");
  CHECK_THAT(bench.error("name: a\n---\nname: b"), Contains("after the end"));
  CHECK(bench.error("# \u00E9\r\nname: \"open\nsteps: []\n") == "2:7: this quote is not closed");
  CHECK_THAT(bench.error("# nothing\n"), Contains("empty"));
  CHECK_THAT(bench.error(std::string("a\0b", 3)), Contains("not a UTF-8 text file"));
  CHECK_THAT(bench.error("- sync"), Contains("expected a mapping"));
}

TEST_CASE("Deep nesting and exploding aliases are refused") {
  const Bench bench;
  CHECK_THAT(bench.error("name: " + std::string(5000, '[') + std::string(5000, ']')),
             Contains("nested"));
  CHECK_THAT(bench.error("name: " + std::string(1'000'000, '[')), Contains("nested"));
  CHECK_THAT(bench.error("steps: &a [*a]"), Contains("alias"));
  std::string bomb = "a0: &a0 [1, 1]\n";
  for (int i = 1; i < 40; ++i) bomb += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", i, i - 1);
  CHECK_THAT(bench.error(bomb), Contains("aliases expand"));
}

TEST_CASE("A long file may have an alias for each step, as YAML libraries write") {
  std::string text = "buffers: {a: {size: 256}}\nsteps:\n- &step {expect: {buffer: a, values: [0";
  for (int value = 1; value < 20; ++value) text += ", 0";
  text += "]}}\n";
  for (int step = 1; step < 80'000; ++step) text += "- *step\n";
  // They are 2.2 million values, and the loader gets as far as the mistake.
  CHECK_THAT(Bench().error(text + "stpes: []"), Contains("unknown scenario key"));
}

TEST_CASE("A damaged scenario loads or gives an InputError") {
  const std::string text = R"yaml(params: {n: 64, t: 2 us}
set: {gpu*.link.gen: 4}
buffers:
  a: &a {type: f32, count: "min(n, 8)", fill: {random: 1, min: -1.5}}
  b: {<<: *a, fill: [1, 2e3]}
steps:
  - repeat: {times: 2, index: i, steps: [copy: {from: a + i * 4, to: b}, sync]}
  - delay: {time: t / 3}
  - expect: {buffer: a, values: [0x10], atol: 1}
)yaml";
  const std::string_view alphabet = "{}[]:,-*&!?'\"#|>%. \n\t0a(/";
  const Bench bench;
  REQUIRE(bench.error(text) == "no error");
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string damaged = text;
    damaged.replace(random.below(text.size()), random.below(3), 1,
                    alphabet[random.below(alphabet.size())]);
    INFO(damaged);
    CHECK_THAT(bench.error(damaged), !StartsWith("0:"));
  }
}

}  // namespace uvasim::scenario
