#include "tests/profile/profiled_run.hpp"

namespace uvasim::report {
namespace {

using Catch::VectorContains;
using namespace std::string_literals;

const std::string strided_gather = R"(
params: {stride: 128, blocks: 256}
buffers:
  in: {size: 4 MiB, memory: gpu0}
  out: {size: 128 KiB, memory: gpu0}
steps:
  - launch: {name: work, kernel: gather, grid: blocks, block: 128, args: [in, stride, out]})";

TEST_CASE("Instructions and sectors are charged to their lines and buffers") {
  const bool functional = GENERATE(false, true);
  const ProfiledRun run(strided_gather, {}, functional);
  constexpr std::uint64_t warps = 1024;
  CHECK(run.line("ld.global").instructions == warps);
  CHECK(run.line("ld.global").sectors.all == 32 * warps);
  CHECK(run.line("ld.global").sectors.excess == 28 * warps);
  CHECK(run.line("st.global").sectors.all == 4 * warps);
  CHECK(run.line("st.global").sectors.excess == 0);
  CHECK(run.use("in").sectors.all == run.count("gpu0.global_load_sectors"));
  CHECK(run.use("out").sectors.all == run.count("gpu0.global_store_sectors"));
  CHECK(run.use("in").remote_sectors == 0);

  std::uint64_t instructions = 0;
  for (const LineCost& line : run.profile.kernels.at(0).lines) instructions += line.instructions;
  CHECK(instructions == run.count("gpu0.warp_instructions"));
}

TEST_CASE("A warp's cycles go to the instruction that waits") {
  const ProfiledRun run(R"(
buffers: {a: {size: 4 KiB, memory: pinned}, b: {size: 4 KiB, memory: gpu0}}
steps: [{launch: {name: work, kernel: add_one, grid: 1, block: 32, args: [a, b]}}])");
  std::int64_t cycles = 0;
  for (const LineCost& line : run.profile.kernels.at(0).lines) cycles += line.cycles;
  CHECK(run.line("add.u32").cycles > 700);  // a round trip over two links
  CHECK(run.line("add.u32").cycles > cycles * 2 / 3);
  CHECK(cycles * 1ns < run.step("work").end - run.step("work").start);
  CHECK(run.profile.kernels[0].use.time == run.step("work").end - run.step("work").start);
  CHECK(run.use("a").remote_sectors == 4);
}

TEST_CASE("Bank conflicts are the passes beyond the first") {
  const int stride = GENERATE(4, 16, 128);
  const std::string scenario = R"(
params: {stride: 4}
buffers: {out: {size: 128, memory: gpu0}}
steps: [{launch: {kernel: gather_shared, grid: 1, block: 32, args: [stride, out]}}])";
  const std::string stride_setting = "params.stride=" + std::to_string(stride);
  const ProfiledRun run(scenario, {stride_setting});
  CHECK(run.line("ld.shared").bank_conflicts == static_cast<std::uint64_t>(stride / 4 - 1));
  // So short a kernel waits for its launch, unless the SM is slow.
  CHECK_THAT(run.hint_titles(), !VectorContains("SMs are idle in gather_shared"s));
  const ProfiledRun slow(scenario, {stride_setting, "gpu0.sm.shared_latency=100us"});
  CHECK_THAT(slow.hint_titles(), VectorContains("SMs are idle in gather_shared"s));
  CHECK(VectorContains("Banks conflict in gather_shared"s).match(slow.hint_titles()) ==
        (stride > 4));
}

const std::string there_and_back = R"(
buffers: {a: {type: u32, size: 1 MiB, fill: 1}}
steps:
  - launch: {kernel: add_one, grid: 1024, block: 256, args: [a, a]}
  - host: {read: a, stride: 4096}
design: )";

TEST_CASE("Both halves of a mirrored buffer are one account") {
  const ProfiledRun run(there_and_back + "uva");
  CHECK(run.use("a").copies == 2);
  CHECK(run.use("a").copied_bytes == Approx(2 * MiB).margin(4096));  // up to the last byte read
  CHECK(run.use("a").cpu_accesses == 256);
}

TEST_CASE("Each processor has its own view of an allocation") {
  using enum Mapping::Reach;
  const auto reaches = [](const std::string& design) {
    std::vector<Mapping::Reach> found;
    for (const Mapping& mapping : ProfiledRun(there_and_back + design).profile.mappings) {
      if (mapping.name != "a") continue;
      found.insert(found.end(), {mapping.views.at(0).reach, mapping.views.at(1).reach});
    }
    return found;
  };
  CHECK(reaches("separate") == std::vector{local, absent, absent, local});
  CHECK(reaches("uva") == std::vector{local, unmapped, unmapped, local});
  CHECK(reaches("zero-copy") == std::vector{local, mapped});
  CHECK(reaches("managed") == std::vector{migrates, migrates});
  CHECK(reaches("svm") == std::vector{local, shared_tables});
}

TEST_CASE("Pages are shown where they were at the time") {
  const ProfiledRun run(R"(
buffers: {a: {size: 4 MiB, memory: managed, fill: 1}}
steps:
  - delay: {name: before, time: 200 us}
  - prefetch: {buffer: a, bytes: 2 MiB, to: gpu1}
  - sync
  - delay: {name: split, time: 200 us}
  - advise: {buffer: a, read_mostly: true}
  - prefetch: {buffer: a, to: gpu0}
  - sync
  - delay: {name: shared, time: 200 us})");
  const auto places = [&](const std::string& step) {
    const auto interval =
        static_cast<std::size_t>((run.step(step).start + 100us) / run.profile.timeline.interval);
    const auto& stripes = run.profile.residencies.at(0).stripes;
    return std::vector<int>{stripes.front().at(interval).processor,
                            stripes.back().at(interval).processor};
  };
  CHECK(places("before") == std::vector{0, 0});
  CHECK(places("split") == std::vector{2, 0});
  CHECK(places("shared") == std::vector<int>(2, Residency::Cell::duplicated));
}

TEST_CASE("Allocating in a loop does not grow the profile") {
  const ProfiledRun run(R"(
steps:
  - repeat:
      times: 300
      steps: [{alloc: {buffer: a, size: 4 KiB, memory: pinned}}, {free: {buffer: a}}])");
  CHECK(run.profile.allocations == 300);
  CHECK(run.profile.mappings.size() == 64);
  CHECK(run.profile.residencies.size() == 24);
  CHECK(run.profile.buffers.size() == 1);
}

}  // namespace
}  // namespace uvasim::report
