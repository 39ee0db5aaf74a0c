#include <regex>

#include "tests/inspect/planted.hpp"

namespace uvasim::end_to_end {
namespace {

const std::string buffers = R"(
buffers:
  a: {type: s32, count: 64, memory: gpu0, fill: 0}
  b: {type: s32, count: 64, memory: gpu0}
  far: {type: s32, count: 64, memory: gpu1}
  pinned: {type: s32, count: 64, memory: pinned, fill: 0}
  paged: {type: s32, count: 64, memory: pageable, fill: 0}
  managed: {type: s32, count: 64, memory: managed, fill: 0}
  mirrored: {type: s32, count: 64, memory: mirrored, fill: 0}
)";

/// In `steps`, <<wrong|right>> tells the twins apart, and K(name, arguments) is a launch's keys.
std::string twin(const std::string& steps, bool is_right) {
  const std::string chosen =
      std::regex_replace(steps, std::regex(R"(<<([^|]*)\|([^>]*)>>)"), is_right ? "$2" : "$1");
  return buffers + std::regex_replace(chosen, std::regex(R"(K\((\w+), ([^)]*)\))"),
                                      "kernel: $1, grid: 1, block: 64, args: [$2]");
}

void check_twins(const std::string& kind, const std::string& steps) {
  for (const Words& options : {Words{}, Words{"--functional"}}) {
    CAPTURE(steps, options);
    CHECK(kinds_in(check_planted(twin(steps, false), 3, options)) == Kinds{kind});
    CHECK(kinds_in(check_planted(twin(steps, true), 0, options)).empty());
  }
}

TEST_CASE("streams race unless something orders them, however far apart they ran") {
  check_twins("race", R"(steps:
  - launch: {K(fill, a), stream: one}
  - delay: {time: 1 ms}
  - launch: {K(move, a, b), stream: <<two|one>>})");
  check_twins("race", R"(steps:
  - launch: {K(fill, a), stream: one}
  - delay: {time: 1 ms}
  - sync: {stream: <<two|one>>}
  - launch: {K(move, a, b), stream: two})");
  check_twins("race", R"(steps:
  - record: {event: <<filled|early>>, stream: one}
  - launch: {K(fill, a), stream: one}
  - record: {event: <<late|filled>>, stream: one}
  - wait: {event: filled, stream: two}
  - copy: {from: a, to: pinned, stream: two})");
  check_twins("race", R"(steps:
  - launch: {K(move, a, b), stream: one}
  - delay: {time: 1 ms}
  - memset: {buffer: a + 252, bytes: 1<<, stream: two|>>})");
}

TEST_CASE("devices race too, and their flags need system scope") {
  check_twins("race", R"(steps:
  - launch: {K(fill, pinned), device: gpu0}
  - sync: {device: <<gpu1|gpu0>>}
  - launch: {K(move, pinned, far), device: gpu1})");
  check_twins("race", R"(steps:
  - launch: {kernel: receive, grid: 1, block: 1, args: [pinned], device: gpu1}
  - launch: {kernel: send, grid: 1, block: 1, args: [pinned, <<0|1>>], device: gpu0})");
  check_twins("race", R"(steps:
  - dma: {device: fpga0, write: pinned, size: 64, count: 4, stream: one}
  - launch: {K(move, pinned, b), stream: <<two|one>>})");
}

TEST_CASE("the host must wait for data in flight") {
  check_twins("in_flight", R"(steps:
  - copy: {from: a, to: pinned, stream: one}
  - delay: {time: 1 ms}
  - host: {read: pinned, wait: <<false|true>>})");
  check_twins("in_flight", R"(steps:
  - copy: {from: <<pinned|paged>>, to: a, stream: one}
  - host: {write: <<pinned|paged>>, wait: false})");
  check_twins("in_flight", R"(steps:
  - launch: {K(fill, managed)}
  - <<delay: {time: 1 us}|sync>>
  - host: {read: managed, wait: false})");
  check_twins("in_flight", R"(threads:
  - steps: [launch: {K(fill, pinned)}]
  - steps: [delay: {time: 1 ms}, host: {read: pinned, wait: <<false|true>>}])");
}

TEST_CASE("a copy hands on what its source lacks") {
  check_twins("uninitialised_read", R"(steps:
  - memset: {buffer: b, bytes: <<252|256>>}
  - copy: {from: b, to: pinned}
  - launch: {K(move, pinned, a)})");
  check_twins("uninitialised_read", R"(steps:
  - alloc: {buffer: fresh, size: 256, memory: gpu0<<|, fill: 0>>}
  - launch: {K(move, fresh, a)})");
}

TEST_CASE("freed and overrun buffers are found for kernels, the host and DMA") {
  check_twins("use_after_free", R"(steps:
  - free: {buffer: <<a|b>>}
  - launch: {K(fill, a)})");
  check_twins("use_after_free", R"(steps:
  - free: {buffer: <<paged|b>>}
  - host: {read: paged})");
  check_twins("out_of_bounds", "steps: [host: {write: paged + <<4|0>>, bytes: 256}]");
  check_twins(
      "out_of_bounds",
      "steps: [dma: {device: fpga0, read: pinned + <<64|0>>, size: 64, count: 4, window: 256}]");
}

TEST_CASE("the copies of a mirrored buffer wait for its uses in any number of streams") {
  const json result = check_planted(twin(R"(steps:
  - repeat:
      times: 100
      steps:
        - launch: {K(fill, mirrored), stream: one}
        - delay: {time: 100 us}
        - host: {write: mirrored}
        - launch: {K(move, mirrored, b), stream: two}
        - delay: {time: 100 us}
        - host: {write: mirrored})",
                                         true),
                                    0);
  CHECK(result.at("findings").empty());
}

TEST_CASE("nothing is found in the shipped workloads, and checking changes no result") {
  const std::string workload = GENERATE(from_range(listed("workloads")));
  const std::string design = GENERATE("uva", "managed", "separate");
  CAPTURE(workload, design);
  const std::string size =
      workload == "matrix-multiply" || workload == "attention" ? "params.n=48" : "params.n=10007";
  Words words{workload, "--design", design, "--set", size};
  const json plain = User().run(words);
  words.emplace_back("--check-memory");
  const json checked = User().run(words);
  CHECK(checked.at("findings").empty());
  CHECK(checked.at("time_ns") == plain.at("time_ns"));
  CHECK(checked.at("stats") == plain.at("stats"));
}

TEST_CASE("nothing is found in the studies") {
  const std::string study = GENERATE(from_range(listed("studies")));
  CAPTURE(study);
  CHECK(User().run({study, "--check-memory", "--functional"}).at("findings").empty());
}

}  // namespace
}  // namespace uvasim::end_to_end
