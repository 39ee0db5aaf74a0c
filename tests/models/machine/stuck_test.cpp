// Without a watchdog, a kernel that is stuck must be told from one that is slow.

#include "tests/models/bench.hpp"

namespace uvasim::testing {
namespace {

const std::string waiting_for_a_flag = R"(
set: {gpu*.watchdog: 0}
buffers:
  data: {size: 64 KiB, memory: gpu0}
  out: {size: 64 KiB, memory: gpu0}
  flag: {size: 4 KiB, memory: pinned}
steps:
  - launch: {name: wait, kernel: consume, grid: 4, block: 64, args: [data, flag, 1, 1, out]}
)";

}  // namespace

TEST_CASE("A kernel that waits for a flag which nobody will set ends with a message") {
  const auto [fidelity, mode] = GENERATE(table<std::string, Mode>(
      {{"fast", Mode::timed}, {"sampled", Mode::timed}, {"fast", Mode::functional}}));
  const Fault fault = fault_of(waiting_for_a_flag, {"sim.fidelity=" + fidelity}, mode);
  CHECK(fault.kind == FaultKind::watchdog);
  CHECK_THAT(fault.message, Contains("consume is stuck") && Contains("kernels.ptx"));
}

TEST_CASE("So does one that only jumps, or whose lock is never given back") {
  const Mode mode = GENERATE(Mode::timed, Mode::functional);
  const std::string kernel =
      GENERATE("jump_to_itself", "jump_to_and_fro", "count_under_lock, args: [words]");
  const Fault fault = fault_of(R"(
set: {gpu0.watchdog: 0}
buffers: {words: {type: u32, size: 4 KiB, memory: gpu0, fill: 1}}
steps: [launch: {grid: 2, block: 64, kernel: )" +
                                   kernel + "}]",
                               {}, mode);
  CHECK_THAT(fault.message, Contains("is stuck"));
}

TEST_CASE("A kernel is not stuck while someone may yet set its flag") {
  const std::string setter = GENERATE(
      "  - delay: {time: 3 ms}\n  - signal: {at: flag, value: 1}",
      "  - delay: {time: 3 ms, stream: other}\n  - signal: {at: flag, value: 1, stream: other}",
      "  - repeat: {times: 6, steps: [launch: {kernel: nap, grid: 1, block: 1, args: [flag + 64], "
      "device: gpu1}]}\n"
      "  - signal: {at: flag, value: 1, device: gpu1}");
  std::string text = waiting_for_a_flag;
  text.insert(text.rfind('}'), ", stream: own");
  CHECK(run(text + setter).duration("wait") > 2.9e6);
}

TEST_CASE("Nor while the thread that will set it sleeps between two polls") {
  const Outcome outcome = run(R"(
set: {gpu0.watchdog: 0}
buffers:
  data: {size: 64 KiB, memory: gpu0}
  flags: {size: 4 KiB, memory: pinned}
threads:
  - steps:
      - launch: {name: wait, kernel: consume, grid: 1, block: 32, args: [data, flags, 1, 1, data]}
      - poll: {at: flags + 64, value: 1, interval: 3 ms}
      - signal: {at: flags, value: 1}
  - steps: [delay: {time: 100 us}, signal: {at: flags + 64, value: 1}])");
  CHECK(outcome.duration("wait") > 2.9e6);
}

TEST_CASE("Nor is one whose warps take a lock in turn") {
  run(R"(
set: {gpu0.watchdog: 0}
buffers: {words: {type: u32, size: 4 KiB, memory: pinned}}
steps:
  - launch: {kernel: count_under_lock, grid: 4, block: 64, args: [words]})");
}

TEST_CASE("Nor is one that is only slow") {
  const Mode mode = GENERATE(Mode::timed, Mode::functional);
  run(R"(
set: {gpu0.watchdog: 0}
buffers:
  ring: {size: 8 MiB, memory: gpu0, fill: {ring: 1, stride: 64}}
  out: {type: u32, count: 1, memory: gpu0}
steps:
  - launch: {kernel: count_nodes, grid: 1, block: 1, args: [ring, out]}
  - expect: {buffer: out, values: [131072]})",
      {}, mode);
}

}  // namespace uvasim::testing
