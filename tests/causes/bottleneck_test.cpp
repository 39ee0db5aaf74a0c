#include "tests/causes/trial.hpp"
#include "tools/analysis/report/hints/hints.hpp"
#include "tools/analysis/report/summary.hpp"

namespace uvasim::causes {
namespace {

using Catch::Contains;

Cause cause_of(const Trial& trial) { return trial.run().limiting.value().causes.at(0); }

TEST_CASE("A link that is full one way and then the other is the cause") {
  const Cause cause = cause_of({.scenario = R"(
buffers: {a: {size: 8 MiB, memory: gpu0}, b: {size: 8 MiB, memory: gpu1}}
steps: [peer: {device: gpu0, to: gpu1}, copy: {from: a, to: b}, copy: {from: b, to: a, by: gpu0}])",
                                .platform = "eight-gpu-nvlink"});
  CHECK(cause.limit == Limit::direct_link);
  CHECK(cause.nodes == Words{"nvlink0"});
}

TEST_CASE("The cause of driver calls is what they spend their time on") {
  const auto [limit, steps, setting] = GENERATE(table<Limit, std::string, std::string>({
      {Limit::zeroing, "alloc: {buffer: b, size: 8 MiB, memory: pinned}",
       "driver.zeroing_bandwidth=1GB/s"},
      {Limit::invalidation, "register: {buffer: a}, unregister: {buffer: a}",
       "iommu.invalidation_latency=1ms"},
      {Limit::queue_depth, "repeat: {times: 20, steps: [delay: {device: gpu0, time: 1 ns}]}",
       "driver.queue_depth=1"},
  }));
  CHECK(cause_of({"buffers: {a: {size: 64 KiB, memory: pageable}}\nsteps: [" + steps + "]",
                  {setting, "iommu.invalidation=strict", "driver.call_time=20us"}})
            .limit == limit);
}

TEST_CASE("Requests to read wait for credits as writes do") {
  const std::string ends = GENERATE("from: a, to: b", "from: b, to: a");
  CHECK(
      cause_of({"buffers: {a: {size: 256 KiB, memory: pinned}, b: {size: 256 KiB, memory: gpu0}}\n"
                "steps: [copy: {" +
                    ends + "}]",
                {"gpu0.link.credits.headers=1"}})
          .limit == Limit::credits);
}

TEST_CASE("Pages that are evicted and brought back wait for the link both ways") {
  const Result result = Trial{R"(
buffers: {a: {size: 6 MiB, memory: managed, fill: 1}}
steps:
  - repeat:
      times: 9
      index: i
      steps: [launch: {kernel: bump, grid: 1, block: 32, args: [a + i % 3 * 2 MiB, 65536]}])",
                              {"gpu0.memory.size=4 MiB"}}
                            .run();
  CHECK(result.limiting.value().causes.at(0).limit == Limit::link);
  CHECK_THAT(result.bottleneck, Contains("Page faults") && Contains("moving pages"));
}

TEST_CASE("Work is not blamed on a part that only other work fills") {
  const Result result = Trial{R"(
buffers:
  h: {size: 1 MiB, memory: pinned}
  d: {size: 1 MiB, memory: gpu0}
  w: {size: 4 KiB, memory: gpu0}
steps:
  - copy: {from: h, to: d, stream: first}
  - repeat: {times: 8, steps: [launch: {kernel: bump, grid: 1, block: 32, args: [w, 4], stream: second}]})"}
                            .run();
  REQUIRE(result.time_in(Activity::kernel) > Time::zero());
  for (const TimeShare& share : result.breakdown) {
    const bool names_link =
        std::any_of(share.causes.begin(), share.causes.end(),
                    [](const Cause& each) { return each.limit == Limit::link; });
    CHECK(names_link == (share.activity == Activity::copy_to_device));
  }
}

TEST_CASE("Calls are the cause only while the devices keep up with them") {
  const std::string copies = R"(
buffers: {a: {size: 64 KiB, memory: pinned}, b: {size: 64 KiB, memory: gpu0}}
steps: [repeat: {times: 40, steps: [copy: {from: a, to: b}]}])";
  CHECK(cause_of({copies, {"driver.call_time=10us"}}).limit == Limit::link);
  CHECK_THAT((Trial{copies, {"driver.call_time=16us"}}.run().bottleneck),
             Contains("the host cannot issue work fast enough"));
}

TEST_CASE("After reset_stats every share is of the time since then") {
  const std::string buffers =
      "buffers: {a: {size: 1 MiB, memory: pinned}, b: {size: 1 MiB, memory: gpu0}}\n";
  report::Profile profile;
  const Result warmed = Trial{buffers + R"(steps:
  - repeat: {times: 100, steps: [copy: {from: b, to: a, bytes: 64}, sync]}
  - reset_stats
  - copy: {from: a, to: b})"}
                            .run(&profile);
  const Result alone = Trial{buffers + "steps: [copy: {from: a, to: b}]"}.run();

  CHECK(to_nanoseconds(warmed.window()) == Approx(to_nanoseconds(alone.time)).epsilon(0.02));
  CHECK(warmed.time_in(Activity::copy_to_host) == Time::zero());
  Time sum{};
  for (const TimeShare& share : warmed.breakdown) sum += share.time;
  CHECK(sum == warmed.time);
  CHECK_THAT(warmed.bottleneck, Contains("Copies to devices take 9") && Contains("warm-up"));
  CHECK_THAT(report::format_summary(warmed),
             Catch::Matches(R"([^]*\n  gpu0 [^\n]* 1 MiB +9\d\.\d%[^]*)"));
  CHECK(report::hints_for(warmed, profile).empty());
}

}  // namespace
}  // namespace uvasim::causes
