#include "tests/profile/profiled_run.hpp"

namespace uvasim::report {
namespace {

/// The scenario has the hint, and with the `advice` it is faster and has it no more.
void check_hint(const std::string& title, const std::string& scenario,
                const std::vector<std::string>& advice) {
  const ProfiledRun before(scenario);
  const ProfiledRun after(scenario, advice);
  INFO(title);
  CHECK_THAT(before.hint_titles(), Catch::VectorContains(title));
  CHECK_THAT(after.hint_titles(), !Catch::VectorContains(title));
  CHECK(after.result.status == Status::ok);
  CHECK(after.result.time < before.result.time);
}

TEST_CASE("A hint about transfers goes away when its advice is taken") {
  const std::string copies = R"(
params: {n: 64}
buffers: {a: {size: 256 KiB, fill: 1}, b: {size: 256 KiB, memory: gpu0}}
steps: [{repeat: {times: n, steps: [{copy: {from: a, to: b, bytes: 262144 / n}}]}}])";
  check_hint("Copies are staged", "set: {params.n: 2}" + copies, {"driver.mirror_memory=pinned"});
  check_hint("Copies are small", copies, {"params.n=1"});

  check_hint("A device cannot address its buffers", R"(
set: {iommu.mode: disabled, fpga0.address_bits: 32}
buffers: {a: {size: 256 KiB, memory: pinned}, b: {size: 256 KiB, memory: fpga0}}
steps: [{copy: {from: a, to: b}}])",
             {"fpga0.address_bits=64"});

  check_hint("Accesses wait for translation", R"(
params: {page: 4 KiB}
buffers: {a: {size: 8 MiB, memory: pinned, page_size: page}}
steps: [{dma: {device: fpga0, read: a, size: 64, count: 4000, pattern: random}}])",
             {"params.page=2 MiB"});

  check_hint("The devices wait for the host", R"(
params: {n: 32}
buffers: {a: {size: 256 KiB, memory: pinned}}
steps: [{repeat: {times: n, steps: [{dma: {device: fpga0, write: a, size: 4096, count: 64 / n}}, sync]}}])",
             {"params.n=1"});
}

TEST_CASE("Copies and kernels take turns in one stream, and not in two") {
  const auto in_streams = [](const std::string& second) {
    return ProfiledRun(R"(
buffers: {a: {size: 256 KiB, memory: pinned}, b: {size: 256 KiB, memory: gpu0}, c: {size: 1 MiB, memory: gpu0}}
steps:
  - copy: {from: a, to: b, stream: first}
  - launch: {kernel: add_one, grid: 1024, block: 256, args: [c, c], stream: )" +
                       second + "}");
  };
  const std::string title = "Copies and kernels take turns";
  const auto turns = Catch::VectorContains(title);
  CHECK_THAT(in_streams("first").hint_titles(), turns);
  CHECK_THAT(in_streams("second").hint_titles(), !turns);
}

TEST_CASE("A hint about paging goes away when its advice is taken") {
  const std::string rounds = R"(
params: {visits: 0, size: 8 MiB}
buffers: {a: {size: size, memory: managed, fill: 1}}
steps:
  - repeat:
      times: 2
      steps:
        - launch: {kernel: bump, grid: 1, block: 32, args: [a, size / 32]}
        - repeat: {times: visits, steps: [{host: {write: a, value: 1, stride: 4096}}]}
)";
  check_hint("Pages arrive by faults", rounds + "set: {params.size: 2 MiB}",
             {"driver.prefetch_on_launch=true"});
  CHECK(ProfiledRun(rounds).hint_titles() == std::vector<std::string>{"Pages arrive by faults"});
  check_hint("The data does not fit the GPU", rounds + "set: {gpu0.memory.size: 6 MiB}",
             {"gpu0.memory.size=64 MiB"});
  check_hint("Pages go back and forth", rounds + "set: {params.size: 256 KiB, params.visits: 1}",
             {"params.visits=0"});
}

TEST_CASE("A hint about a kernel goes away when its advice is taken") {
  const std::string gather = R"(
params: {stride: 4, block: 128, rounds: 1}
buffers: {in: {size: 1 MiB, fill: 1}, out: {size: 32 KiB, memory: gpu0}}
steps:
  - repeat:
      times: rounds
      steps: [{launch: {kernel: gather, grid: 8192 / block, block: block, args: [in, stride, out]}}]
)";
  const std::string in_place = gather + "design: zero-copy\n";
  check_hint("Accesses are scattered in gather", in_place + "set: {params.stride: 128}",
             {"params.stride=4"});
  check_hint("Lanes are idle in gather", in_place + "set: {params.block: 8}", {"params.block=128"});
  check_hint("'in' is used in place again and again",
             in_place + "set: {params.stride: 128, params.rounds: 12}",
             {"driver.default_memory=mirrored"});
}

}  // namespace
}  // namespace uvasim::report
