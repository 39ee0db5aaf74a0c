#include "tests/models/bench.hpp"

namespace uvasim::testing {
namespace {

const std::string fault_buffers = R"(
buffers:
  own: {type: u32, size: 2 MiB, memory: gpu0, fill: 4}
  peer: {size: 4096, memory: gpu1}
  unmapped: {size: 4096, memory: pageable}
  flag: {size: 4, memory: pinned}
  out: {type: u32, size: 64 KiB, memory: gpu0}
)";

Fault fault_of_launch(const std::string& keys, Mode mode) {
  return fault_of(fault_buffers + "steps: [launch: {name: bad, " + keys + "}]",
                  {"gpu0.watchdog=100us"}, mode);
}

}  // namespace

TEST_CASE("An illegal address names the device, kernel, line, thread and nearest buffer") {
  const Outcome outcome = attempt(fault_buffers + R"(
steps:
  - launch: {name: bad, kernel: add_one, grid: 2, block: 64, args: [own + 2097152 - 508, out]})",
                                  {}, GENERATE(Mode::timed, Mode::functional));
  REQUIRE(outcome.faults.size() == 1);
  const Fault& fault = outcome.faults[0];
  CHECK(fault.kind == FaultKind::illegal_address);
  CHECK(fault.device == "gpu0");
  CHECK(fault.step == "bad");
  CHECK(fault.address == outcome.buffers.at(0).addresses.at(0).second + 2 * MiB);
  CHECK_THAT(fault.message, Contains("kernel add_one, block (1, 0, 0), thread (63, 0, 0)") &&
                                Contains("kernels.ptx:") && Contains("a load") &&
                                Contains("past the end of buffer 'own'"));
}

TEST_CASE("Each mistake of a kernel is its own kind of fault") {
  const auto [keys, kind, words] = GENERATE(table<std::string, FaultKind, std::string>({
      {"kernel: add_one, args: [0, out]", FaultKind::illegal_address, "at 0x0"},
      {"kernel: add_one, args: [own, peer]", FaultKind::illegal_address, "'peer'"},
      {"kernel: add_one, args: [unmapped, out]", FaultKind::illegal_address, "'unmapped'"},
      {"kernel: gather_shared, args: [4096, out]", FaultKind::illegal_address, "shared"},
      {"kernel: add_one, args: [own + 2, out]", FaultKind::misaligned_address, "'own'"},
      {"kernel: give_up", FaultKind::trap, "give_up"},
      {"kernel: split_barrier", FaultKind::deadlock, "barrier 1"},
      {"kernel: consume, args: [own, own, 1, 1, out]", FaultKind::watchdog, "gpu0.watchdog"},
      {"kernel: jump_to_itself", FaultKind::watchdog, "kernel jump_to_itself"},
      {"kernel: jump_to_and_fro", FaultKind::watchdog, "kernel jump_to_and_fro"},
      {"kernel: store_from, args: [0xFFFFFFFFFFFFFFC0]", FaultKind::illegal_address, "no mapping"},
      {"kernel: store_from, args: [0x57F0000000000]", FaultKind::illegal_address, "no mapping"},
  }));
  CAPTURE(keys);
  const Fault fault =
      fault_of_launch("grid: 1, block: 64, " + keys, GENERATE(Mode::timed, Mode::functional));
  CHECK(name_of(fault.kind) == name_of(kind));
  CHECK_THAT(fault.message, Contains(words));
}

TEST_CASE("A launch that CUDA would refuse says what is too large") {
  const auto [keys, words] = GENERATE(table<std::string, std::string>({
      {"grid: 1, block: 1025", "[1025, 1, 1]"},
      {"grid: 1, block: [32, 32, 2]", "2048 threads"},
      {"grid: [1, 65536], block: 1", "[1, 65536, 1]"},
      {"grid: 0, block: 1", "empty"},
      {"grid: 1, block: 1, shared: 8 MiB", "shared memory"},
      {"grid: 1, block: 1024, registers: 255", "255 registers"},
  }));
  const Fault fault = fault_of_launch("kernel: nothing, " + keys, Mode::timed);
  CHECK(fault.kind == FaultKind::invalid_launch);
  CHECK_THAT(fault.message, Contains(words));
}

TEST_CASE("The watchdog ends a kernel soon after its limit") {
  const Outcome outcome = run(fault_buffers + R"(
steps:
  - launch: {name: spin, kernel: consume, grid: 1, block: 32, args: [own, flag, 1, 1, out],
             fault: watchdog})",
                              {"gpu0.watchdog=200us"});
  CHECK(outcome.duration("spin") > 200'000);
  CHECK(outcome.duration("spin") < 210'000);
}

TEST_CASE("A functional run meets no watchdog that a timed run stays within") {
  const std::string memory = GENERATE("gpu0", "pinned", "managed");
  const std::string text =
      "buffers: {ring: {size: 256 KiB, fill: {ring: 1, stride: 128}, memory: " + memory +
      R"(}, out: {size: 4, memory: gpu0}}
steps: [launch: {name: chase, kernel: count_nodes, grid: 1, block: 1, args: [ring, out]}])";
  const std::string limit = std::to_string(run(text).duration("chase")) + "ns";
  run(text, {"gpu0.watchdog=" + limit}, Mode::functional);
}

TEST_CASE("A GPU works as before after a fault that was expected") {
  const std::string keys =
      GENERATE("kernel: gather, args: [own, 4096, out], fault: illegal_address",
               "kernel: gather, args: [own, 2, out], fault: misaligned_address",
               "kernel: consume, args: [own, flag, 0, 1, out], fault: watchdog",
               "kernel: split_barrier, fault: deadlock", "kernel: give_up, fault: trap");
  const Outcome outcome = run(fault_buffers + R"(
  fives: {type: u32, size: 64 KiB, memory: pageable, fill: 5}
steps:
  - launch: {grid: 64, block: 256, )" +
                                  keys + R"(}
  - launch: {kernel: add_one, grid: 64, block: 256, args: [own, out]}
  - expect: {buffer: out, equals: fives})",
                              {"gpu0.watchdog=100us"}, GENERATE(Mode::timed, Mode::functional));
  CHECK(outcome.expected_faults.size() == 1);
  CHECK(outcome.expectations_held == 1);
}

}  // namespace uvasim::testing
