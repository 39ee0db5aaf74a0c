#include <catch2/catch.hpp>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {
namespace {

using Catch::Contains;
using Catch::StartsWith;

constexpr std::string_view copy_scenario = R"(params: {expected: 7}
buffers:
  a: {type: u32, count: 1024, memory: pinned, fill: 7}
  b: {type: u32, count: 1024, memory: gpu0}
steps:
  - repeat: {times: 2, steps: [{copy: {name: move, from: a, to: b}}]}
  - expect: {buffer: b, values: [expected]}
)";

struct CopyingUser : User {
  CopyingUser() { write("case.yaml", copy_scenario); }
};

TEST_CASE_METHOD(CopyingUser, "a result holds what scripts rely on") {
  const json result = run({"case.yaml", "--set", "gpu0.link.gen=3", "--set=gpu0.link.lanes=4"});
  CHECK(result.at("version") == 1);
  const json& step = result.at("steps").at(1);
  CHECK(step.at("name") == "move");
  CHECK(step.at("index") == 1);
  CHECK(step.at("op") == "copy");
  CHECK(step.at("bytes") == 4096);
  CHECK(step.at("duration_ns") > 0);
  CHECK(step.at("end_ns") <= result.at("time_ns"));
  CHECK_THAT(result.at("/buffers/b/addresses/gpu0"_json_pointer), StartsWith("0x"));
  CHECK(result.at("stats").at("gpu0.link.downstream_bytes") >= 8192);
  CHECK(result.at("config").at("gpu0.link.gen") == 3);
  CHECK(result.at("config").at("gpu0.link.lanes") == 4);
  CHECK(result.at("host").at("peak_rss_bytes") > 1 << 20);
}

TEST_CASE_METHOD(User, "everything outside 'host' repeats exactly") {
  json first = run({"pipeline"});
  json second = run({"pipeline"});
  first.erase("host");
  second.erase("host");
  CHECK(first == second);
}

TEST_CASE_METHOD(User, "the summary says where the time went") {
  CHECK_THAT(output_of({"run", "vector-add"}),
             StartsWith("Vector add on h100-pcie5, design uva\nok, ") && Contains("launch") &&
                 Contains("Where the time went") && Contains("Links") && Contains("Hit rates"));
}

TEST_CASE_METHOD(CopyingUser, "a mismatch ends with status 1") {
  const ProgramOutcome outcome = uvasim({"run", "case.yaml", "--set", "params.expected=8"});
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, StartsWith("case.yaml:7:") && Contains("mismatch"));
}

TEST_CASE_METHOD(User, "a fault ends with status 3, and is told beside the JSON") {
  write("case.yaml", "buffers: {d: {size: 64, memory: gpu0}}\nsteps: [{host: {read: d}}]\n");
  const ProgramOutcome outcome = uvasim({"run", "case.yaml", "--json", "-"});
  CHECK(outcome.status == 3);
  CHECK(json::parse(outcome.output).at("faults").at(0).at("kind") == "host_segfault");
  CHECK_THAT(outcome.errors, StartsWith("fault: host_segfault"));
}

TEST_CASE_METHOD(CopyingUser, "JSON goes to a file beside the summary") {
  CHECK_THAT(output_of({"run", "case.yaml", "--json", "out.json"}), Contains("2 x move"));
  CHECK(json::parse(read("out.json")).at("status") == "ok");
}

TEST_CASE_METHOD(CopyingUser, "an old result outlives a run that cannot replace it") {
  write("out.json", "old");
  SECTION("bad input") { refusal_of({"run", "case.yaml", "--json", "out.json", "--set", "x=1"}); }
  SECTION("no room") {
    const ProgramOutcome outcome = shell("ulimit -f 1; uvasim run case.yaml --json out.json");
    CHECK(outcome.status == 2);
    CHECK_THAT(outcome.errors, Contains("cannot write 'out.json'"));
  }
  CHECK(read("out.json") == "old");
  CHECK(shell("ls -A").output == "case.yaml\nout.json\n");
}

TEST_CASE_METHOD(CopyingUser, "JSON never replaces the scenario, and needs a place") {
  CHECK_THAT(refusal_of({"run", "case.yaml", "--json", "./case.yaml"}), Contains("an input"));
  CHECK(read("case.yaml") == copy_scenario);
  CHECK_THAT(refusal_of({"run", "case.yaml", "--json", "no/out.json"}),
             StartsWith("<command line>:1:29: error: cannot write"));
}

TEST_CASE_METHOD(CopyingUser, "open streams are appended to") {
  CHECK(shell("echo old >log; uvasim run case.yaml --json /dev/stdout >>log").status == 0);
  CHECK_THAT(read("log"), StartsWith("old\n{") && Catch::EndsWith("}\n"));
  CHECK(shell("echo old >log; uvasim run case.yaml --json /dev/fd/3 3>>log").status == 0);
  CHECK_THAT(read("log"), StartsWith("old\n{"));
}

TEST_CASE_METHOD(User, "a buffer that was saved can be loaded, if it fits") {
  write("a.yaml",
        "params: {n: 4}\nbuffers: {a: {type: u16, count: n, fill: iota}, b: {type: u16, count: "
        "n}}\nsteps: [expect: {buffer: b, values: [0, 1, 2]}]\n");
  run({"a.yaml", "--save", "a=a.npy"}, 1);
  CHECK(run({"a.yaml", "--load", "b=a.npy"})["expectations_held"] == 1);
  CHECK_THAT(refusal_of({"run", "a.yaml", "--load", "b=a.npy", "--set", "params.n=3"}),
             Contains("this has 8 bytes, and 'b' only 6"));
  CHECK_THAT(refusal_of({"run", "a.yaml", "--load", "b=a.npy", "--save", "a=a.npy"}),
             Contains("an input"));
}

TEST_CASE_METHOD(User, "a scenario from a pipe finds its files in the working folder") {
  write("bytes", "ab");
  CHECK(shell("echo '{buffers: {a: {fill: {file: bytes}}}}' | uvasim check /dev/stdin").status ==
        0);
}

TEST_CASE_METHOD(User, "a reader may leave early, but a full disk is an error") {
  write("long.yaml", "steps: [{repeat: {times: 5000, steps: [{delay: {time: 1 ns}}]}}]\n");
  CHECK(shell("{ uvasim run long.yaml --json -; echo $? >&2; } | head -n 1").errors == "0\n");
  const ProgramOutcome full = shell("uvasim run long.yaml >/dev/full");
  CHECK(full.status == 2);
  CHECK_THAT(full.errors, Contains("cannot write standard output"));
}

}  // namespace
}  // namespace uvasim::end_to_end
