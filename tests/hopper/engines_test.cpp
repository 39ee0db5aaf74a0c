#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {
namespace {

using Catch::Contains;

/// A user whose scenario `one.yaml` launches a kernel of planted.ptx.
struct Launcher : User {
  explicit Launcher(const std::string& launch, const std::string& rest = "") {
    write("planted.ptx", project_file("tests/hopper/planted.ptx"));
    write("one.yaml", fmt::format(R"(modules: [planted.ptx]
buffers:
  in: {{type: u32, count: 1024, fill: iota}}
  out: {{type: u32, count: 1024, memory: gpu0, fill: 0}}
steps:
  - launch: {{name: it, {}}}
{})",
                                  launch, rest));
  }
  json result(int status = 0, Words options = {}) const {
    options.push_back("one.yaml");
    return run(options, status);
  }
};

const std::string box_of_256_bytes = "{tensor: in, shape: [64, 16], box: [16, 4]}";

std::string fetching(const std::string& map, int bytes = 256, int column = 8, int right = 1) {
  return fmt::format("kernel: fetch, grid: 1, block: 1, args: [{}, out, {}, {}, {}]", map, bytes,
                     column, right);
}

std::string reading_neighbours(const std::string& shape, int right = 1) {
  return fmt::format("kernel: neighbour, block: 1, {}, args: [out, {}]", shape, right);
}

TEST_CASE("A tensor copy is translated, faults on managed pages and crosses links") {
  const Launcher user(fetching(box_of_256_bytes), "  - expect: {buffer: out, values: [8]}");
  const json local = user.result().at("stats");
  CHECK(local.at("gpu0.bulk_copies") == 1);
  CHECK(local.at("gpu0.bulk_bytes") == 256);
  const json mapped = user.result(0, {"--design", "zero-copy"});
  CHECK(mapped.at("links").at("gpu0").at("downstream_bytes") >= 256);
  CHECK(mapped.at("links").at("gpu0").at("downstream_bytes") < 1024);
  const json managed = user.result(0, {"--design", "managed"});
  CHECK(managed.at("time_ns") > mapped.at("time_ns").get<double>() + 10'000);
}

TEST_CASE_METHOD(User, "A bulk store to the host goes on as soon as one of its lines has room") {
  // The load fills the TLB, so that no line waits for a walk.
  write("drain.ptx", R"(.version 8.0
.target sm_90
.address_size 64
.entry drain(.param .u64 out) {
  .shared .align 128 .b8 tile[32768];
  .reg .b64 %out; .reg .b32 %word;
  ld.param.u64 %out, [out];
  ld.global.u32 %word, [%out];
  st.shared.u32 [tile], %word;
  cp.async.bulk.global.shared::cta.bulk_group [%out], [tile], 32768;
  cp.async.bulk.commit_group;
  cp.async.bulk.wait_group 0;
})");
  write("drain.yaml", R"(modules: [drain.ptx]
buffers: {a: {size: 32 KiB, memory: pinned}}
steps: [launch: {kernel: drain, grid: 1, block: 1, args: [a]}]
)");
  const auto time_with = [&](int lines) -> double {
    return run({"drain.yaml", "--set", "sim.fidelity=exact", "--set",
                fmt::format("gpu0.sm.remote_lines={}", lines)})
        .at("time_ns");
  };
  const int lines = GENERATE(1, 2, 3);  // each of its accesses has four
  CHECK(time_with(lines + 1) < time_with(lines));
}

TEST_CASE("A tensor copy's mistakes are faults") {
  const Words options = GENERATE(Words{}, Words{"--functional"});
  const auto fault_of = [&](const std::string& launch) {
    return Launcher(launch).result(3, options).at("faults").at(0);
  };
  CHECK(fault_of(fetching(box_of_256_bytes, 256, 1)).at("kind") == "misaligned_address");
  CHECK(fault_of(fetching("{tensor: in, shape: [64, 16], box: [64, 16]}")).at("kind") ==
        "illegal_address");
  CHECK(
      fault_of(fetching("{tensor: in, shape: [64, 16], strides: [1G], box: [16, 4]}")).at("kind") ==
      "illegal_address");
  CHECK(fault_of(fetching("{tensor: in, shape: [64], box: [16]}")).at("kind") == "trap");
  CHECK_THAT(fault_of(fetching(box_of_256_bytes, 512)).at("message").get<std::string>(),
             Contains("is stuck"));
}

TEST_CASE("A tensor map that the driver would refuse is an error with its place") {
  const auto [map, cause] = GENERATE(table<std::string, std::string>(
      {{"{tensor: in, shape: [64, 16], box: [16]}", "expected 2 numbers"},
       {"{tensor: in, shape: [64, 16], box: [3, 4]}", "not valid"},
       {"{tensor: in, shape: [63, 16], box: [16, 4]}", "not valid"},
       {"{tensor: in, shape: [64, 16], box: [16, 4], swizzle: 48}", "32, 64 or 128"},
       {"{tensor: in, shape: [64, 16], box: [16, 4], swizzle: 32}", "not valid"},
       {"{tensor: in, shape: [64, 16], boxes: [16, 4]}", "box"}}));
  CHECK_THAT(Launcher(fetching(map)).refusal_of({"check", "one.yaml"}),
             Contains("one.yaml:6:") && Contains(cause));
}

TEST_CASE("The checker finds what is read before its copy or its neighbour is done") {
  const bool is_copy = GENERATE(true, false);
  const auto launch = [&](int right) {
    return is_copy ? fetching(box_of_256_bytes, 256, 8, right)
                   : reading_neighbours("grid: 2, cluster: 2", right);
  };
  CHECK(Launcher(launch(1)).result(0, {"--check-memory"}).at("findings").empty());
  CHECK_FALSE(Launcher(launch(0)).result(3, {"--check-memory"}).at("findings").empty());
}

TEST_CASE("Clusters must fit their grid and their GPU") {
  CHECK(Launcher(reading_neighbours("grid: 4, cluster: 2"),
                 "  - expect: {buffer: out, values: [1, 0, 1, 0]}")
            .result()
            .at("expectations_held") == 1);
  const auto [shape, kind] = GENERATE(table<std::string, std::string>(
      {{"grid: 3, cluster: 2", "invalid_launch"},
       {"grid: 32, cluster: 32", "invalid_launch"},
       {"grid: 3, cluster: 3", "illegal_address"}}));  // the third has no neighbour
  CHECK(Launcher(reading_neighbours(shape)).result(3).at("faults").at(0).at("kind") == kind);
}

TEST_CASE("Large clusters leave SMs over") {
  const auto [size, clusters] = GENERATE(table<int, int>({{2, 66}, {4, 31}, {8, 15}, {16, 7}}));
  const Launcher user(reading_neighbours(fmt::format("grid: 16, cluster: {}, shared: 200K", size)));
  CHECK(json::parse(user.output_of({"occupancy", "one.yaml", "--json", "-"}))
            .at("resident_clusters") == clusters);
}

TEST_CASE("setmaxnreg waits for registers, of which a block holds its limit") {
  const Words options = GENERATE(Words{}, Words{"--functional"});
  const Launcher giving("kernel: roles, grid: 1, block: 256, args: [out, 1]",
                        "  - expect: {buffer: out, values: [256]}");
  CHECK(giving.result(0, options).at("expectations_held") == 1);
  CHECK(
      json::parse(giving.output_of({"occupancy", "one.yaml", "--json", "-"})).at("blocks_per_sm") ==
      2);
  CHECK(Launcher("kernel: roles, grid: 1, block: 256, args: [out, 0]")
            .result(3, options)
            .at("faults")
            .at(0)
            .at("kind") == "watchdog");
}

TEST_CASE("A warp of a cluster can be stepped through") {
  const Launcher user(reading_neighbours("grid: 4, cluster: 2"));
  CHECK_THAT(user.output_of({"warp", "one.yaml", "--block", "2"}),
             Contains("barrier.cluster.wait") && Contains("%r4 = 1"));
}

TEST_CASE("No result of attention depends on the host's threads, and sampling is close") {
  const User user;
  const Words attention{"attention", "--set", "params.queries=1024", "--set", "params.n=256"};
  const auto time_with = [&](const Words& more) {
    Words words = attention;
    words.insert(words.end(), more.begin(), more.end());
    return user.run(words).at("time_ns").get<double>();
  };
  const double alone = time_with({"--threads", "1"});
  CHECK(time_with({"--threads", "3"}) == alone);
  CHECK(time_with({"--set", "sim.fidelity=sampled"}) == Approx(alone).epsilon(0.05));
}

}  // namespace
}  // namespace uvasim::end_to_end
