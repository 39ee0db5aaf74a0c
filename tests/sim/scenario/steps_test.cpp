#include "tests/sim/scenario/bench.hpp"

namespace uvasim::scenario {
namespace {

std::string with_steps(const std::string& steps) {
  return "buffers: {a: {size: 16 KiB}, b: {size: 8 KiB}}\nsteps: [" + steps + "]";
}

constexpr NodeIndex first_gpu = 4;
constexpr NodeIndex second_gpu = 5;

}  // namespace

TEST_CASE("A step has a name, a place and perhaps a fault") {
  const std::vector<Step> steps =
      Bench().steps("steps:\n- sync\n- sync:\n- sync: {name: end, fault: trap, device: gpu1}");
  REQUIRE(steps.size() == 3);
  CHECK(steps[1].op == "sync");
  CHECK_FALSE(std::get<Sync>(steps[1].action).device);
  CHECK(steps[2].name == "end");
  CHECK(steps[2].expected_fault == FaultKind::trap);
  CHECK(steps[2].where.line == 4);
  CHECK(std::get<Sync>(steps[2].action).device == second_gpu);
}

TEST_CASE("A copy goes to the end of the shorter side, and overruns are left to the machine") {
  const Bench bench;
  const auto copy = bench.last<Copy>(
      with_steps("copy: {from: a + 12K - 8, to: b, kind: host_to_device, by: gpu1, stream: s}"));
  CHECK(copy.from.offset == 12 * 1024 - 8);
  CHECK(copy.to.buffer == 1);
  CHECK(copy.bytes == 4104);
  CHECK(copy.kind == CopyKind::host_to_device);
  CHECK(copy.by == second_gpu);
  CHECK(copy.stream == "s");
  CHECK(bench.last<Copy>(with_steps("copy: {from: a, to: b, bytes: 1 MiB}")).bytes == MiB);
  CHECK(bench.last<HostAccess>(with_steps("host: {read: a + 1 GiB}")).bytes == 1);
}

TEST_CASE("The other steps get their defaults") {
  const Bench bench;
  const auto memset = bench.last<Memset>(with_steps("memset: {buffer: b + 1, value: -1}"));
  CHECK(memset.bytes == 8191);
  CHECK(memset.value == 255);

  const auto host = bench.last<HostAccess>(
      with_steps("host: {write: a, value: 3, pattern: random, stride: 64, wait: false}"));
  CHECK((host.write && !host.wait && !host.count));
  CHECK(host.pattern == Pattern::random);
  CHECK(host.stride == 64U);

  const auto dma = bench.last<Dma>(with_steps("dma: {read: b, size: 64, outstanding: 2}"));
  CHECK(dma.device == first_gpu);
  CHECK(dma.window == 8192);
  CHECK(dma.count == 128);
  CHECK(dma.outstanding == 2U);

  CHECK_FALSE(bench.last<Register>(with_steps("unregister: {buffer: a}")).enable);
  CHECK(bench.last<Peer>(with_steps("peer: {to: gpu1}")).enable);
  CHECK(bench.last<Wait>(with_steps("record: {event: e}, wait: {event: e}")).device == first_gpu);
  CHECK_FALSE(bench.last<Delay>(with_steps("delay: {time: 1 us}")).device);
  CHECK(bench.last<Delay>(with_steps("delay: {time: 1 us, stream: s}")).device == first_gpu);
}

TEST_CASE("A device's chase reads an address at a time, once round") {
  const Bench bench;
  const auto chase = [](const std::string& keys) {
    return with_steps("dma: {read: a, pattern: chase" + keys + "}");
  };
  CHECK(bench.last<Dma>(chase("")).size == 8);
  CHECK(bench.last<Dma>(chase("")).count == 0);
  CHECK(bench.last<Dma>(chase(", size: 64, count: 5")).count == 5);
  CHECK_THAT(bench.error(chase(", count: 0")), Contains("at least one transfer"));
  CHECK_THAT(bench.error(chase(", size: 4")), Contains("at least 8 bytes"));
  CHECK_THAT(bench.error(chase(", window: 4")), Contains("does not fit"));
}

TEST_CASE("A prefetch takes the rest of its buffer to the first GPU") {
  const Bench bench;
  CHECK(bench.load("buffers: {m: {size: 1, memory: managed}}").buffers[0].memory ==
        Memory::managed);
  const auto prefetch = bench.last<Prefetch>(with_steps("prefetch: {buffer: a + 4K, stream: s}"));
  CHECK(prefetch.at.offset == 4096);
  CHECK(prefetch.bytes == 12 * KiB);
  CHECK(prefetch.to == first_gpu);
  CHECK(prefetch.stream == "s");
  CHECK_FALSE(bench.last<Prefetch>(with_steps("prefetch: {buffer: a, to: cpu}")).to);
}

TEST_CASE("Advice names its node, or leaves that to 'to'") {
  using Nodes = std::vector<NodeIndex>;
  const Bench bench;
  const auto text = [](const std::string& keys) {
    return with_steps("advise: {buffer: b, " + keys + "}");
  };
  const auto advise = [&](const std::string& keys) { return bench.last<Advise>(text(keys)); };
  CHECK(advise("preferred_location: gpu1").preferred_location == second_gpu);
  CHECK(advise("preferred_location: true, to: gpu1").preferred_location == second_gpu);
  CHECK(advise("accessed_by: [cpu, gpu1]").accessed_by == Nodes{0, second_gpu});
  CHECK(advise("accessed_by: true").accessed_by == Nodes{first_gpu});
  CHECK(advise("read_mostly: false").read_mostly == false);
  CHECK_FALSE(advise("accessed_by: cpu").read_mostly.has_value());

  CHECK_THAT(bench.error(text("to: gpu0")), Contains("needs 'read_mostly'"));
  CHECK_THAT(bench.error(text("accessed_by: false")), Contains("cannot be taken back"));
  CHECK_THAT(bench.error(text("accessed_by: gpu0, to: gpu1")), Contains("leave 'to' out"));
}

TEST_CASE("Mistakes in steps are explained") {
  const Bench bench;
  const auto error = [&](const std::string& steps) { return bench.error(with_steps(steps)); };
  CHECK(error("cpoy: {}") == "2:9: unknown step 'cpoy'; did you mean 'copy'?");
  CHECK(error("copy") == "2:9: the key 'from' is missing");
  CHECK_THAT(error("{copy: , from: a}"), Contains("must be inside the step 'copy'"));
  CHECK_THAT(error("copy: {from: c, to: b}"), Contains("unknown buffer 'c'"));
  CHECK_THAT(error("copy: {from: a * 2, to: b}"), Contains("a + 4096"));
  CHECK_THAT(error("copy: {from: a, to: b, by: root}"), Contains("expected a GPU"));
  CHECK_THAT(error("host: {read: a, write: a}"), Contains("not both"));
  CHECK_THAT(error("host: {write: a, pattern: chase}"), Contains("cannot be a 'write'"));
  CHECK_THAT(error("dma: {read: a, size: 64, window: 32}"), Contains("does not fit"));
  CHECK_THAT(error("peer: {to: gpu0}"), Contains("its own peer"));
  CHECK_THAT(error("prefetch: {buffer: a, to: gpu7}"), Contains("no node 'gpu7'"));
  CHECK_THAT(error("record: {event: done}, wait: {event: dnoe}"), Contains("did you mean 'done'?"));
  CHECK_THAT(error("sync: {fault: segfault}"), Contains("host_segfault"));
}

TEST_CASE("Repeats nest, and their indices reach expressions and streams") {
  const std::vector<Step> steps = Bench().steps(with_steps(R"(
    repeat: {times: 3, index: i, steps: [
      repeat: {times: i, index: j, steps: [memset: {buffer: a + 10 * i + j, stream: j % 2}]},
      sync]})"));
  std::string order;
  for (const Step& step : steps) {
    const auto* memset = std::get_if<Memset>(&step.action);
    order +=
        memset != nullptr ? std::to_string(memset->target.offset) + "/" + memset->stream : step.op;
    order += "#" + std::to_string(step.index) + " ";
  }
  CHECK(order == "sync#0 10/0#0 sync#1 20/0#1 21/1#2 sync#2 ");
}

TEST_CASE("Every repetition is checked at load, at a cost that follows the work") {
  const Bench bench;
  CHECK_THAT(bench.error(with_steps(
                 "repeat: {times: 9, index: i, steps: [memset: {buffer: a, bytes: 7 - i}]}")),
             Contains("when i is 8:"));
  CHECK(bench
            .load(with_steps(
                "repeat: {times: 1e4, index: i, steps: [repeat: {times: 1e4, steps: [sync]}]}"))
            .step_count == 100'000'000);
  CHECK(bench.steps(with_steps("repeat: {times: 1e8, steps: [repeat: {times: 1e8, steps: []}]}"))
            .empty());
  CHECK_THAT(bench.error(with_steps("repeat: {times: 1e8, steps: [sync, sync]}")),
             Contains("up to 100000000 steps"));
  CHECK_THAT(
      bench.error(with_steps("repeat: {times: 1e8, index: i, steps: [memset: {buffer: a + i}]}")),
      Contains("use their index"));
  CHECK_THAT(bench.error(with_steps("repeat: {times: 1e6, steps: [delay: {time: 100 s}]}")),
             Contains("30 days"));
  CHECK_THAT(bench.error(with_steps("repeat: {times: 0, steps: [sync: {steam: s}]}")),
             Contains("'stream'?"));
}

TEST_CASE("A name means the buffer that was allocated last") {
  const Bench bench;
  const std::string text = with_steps(R"(
    repeat: {times: 2, index: i, steps: [
      memset: {buffer: a}, free: {buffer: a}, alloc: {buffer: a, size: 100 + i, fill: i}]},
    memset: {buffer: a})");
  const std::vector<Buffer> buffers = bench.load(text).buffers;
  REQUIRE(buffers.size() == 3);
  CHECK(buffers[2].made_by_step);

  const std::vector<Step> steps = bench.steps(text);
  REQUIRE(steps.size() == 7);
  CHECK(std::get<Free>(steps[1].action).buffer == 0);
  CHECK(std::get<Free>(steps[4].action).buffer == 2);
  CHECK(std::get<Alloc>(steps[2].action).fill->is_zero);
  CHECK_FALSE(std::get<Alloc>(steps[5].action).fill->is_zero);
  CHECK(std::get<Memset>(steps[0].action).bytes == 16 * KiB);
  CHECK(std::get<Memset>(steps[3].action).bytes == 100);
  CHECK(std::get<Memset>(steps[6].action).bytes == 101);
}

TEST_CASE("Use before alloc is a mistake, and use after free is the machine's to find") {
  const Bench bench;
  const auto error = [&](const std::string& steps) { return bench.error(with_steps(steps)); };
  CHECK_THAT(error("host: {read: c}, alloc: {buffer: c, size: 1}"), Contains("before its 'alloc'"));
  CHECK_THAT(error("repeat: {times: 2, steps: [alloc: {buffer: c, size: 1}]}"),
             Contains("exists already"));
  CHECK(error("free: {buffer: a}, host: {read: a}") == "no error");
  CHECK(
      error("alloc: {buffer: c, size: 1 TiB, fault: out_of_memory}, alloc: {buffer: c, size: 1}") ==
      "no error");
}

}  // namespace uvasim::scenario
