#include <algorithm>
#include <catch2/catch.hpp>
#include <map>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {
namespace {

using Catch::Contains;
using Catch::StartsWith;

struct ComparingUser : User {
  /// Each design's result, after `uvasim compare WORDS`.
  json compare(Words words) const {
    words.insert(words.begin(), {"compare", "--json", "-"});
    return json::parse(output_of(words)).at("designs");
  }
};

TEST_CASE_METHOD(User, "compare shows every design in order on one screen, and names a winner") {
  const std::string table = output_of({"compare", "vector-add", "--set", "params.n=16384"});
  CAPTURE(table);
  std::size_t place = 0;
  for (const std::string design : {"separate", "uva", "uva-pinned", "zero-copy", "managed",
                                   "managed-prefetch", "hmm", "svm"}) {
    place = table.find("\n  " + design + " ", place);
    REQUIRE(place != std::string::npos);
  }
  CHECK_THAT(table, Contains("1.00x") && Contains("gpu0") && Contains(" wins, in "));
  CHECK(std::count(table.begin(), table.end(), '\n') <= 40);
}

TEST_CASE_METHOD(ComparingUser, "compare gives the results that run gives, however many at once") {
  write("mine.yaml", "{extends: zero-copy, gpu0.link.lanes: 4}");
  const std::string jobs = GENERATE("1", "3");
  json results = compare({"sparse-gather", "--designs", "uva,mine.yaml", "-j", jobs});
  json alone = run({"sparse-gather", "--design", "mine.yaml"});
  CHECK(results.size() == 2);
  for (const char* key : {"host", "one_shot_ns", "one_shot"}) results.at("mine").erase(key);
  alone.erase("host");
  CHECK(results.at("mine") == alone);
}

TEST_CASE_METHOD(ComparingUser, "a design that faults or contradicts the platform is a row") {
  write("case.yaml", R"(
buffers: {a: {size: 4096, memory: pinned}, b: {size: 4096, memory: gpu0}}
steps: [copy: {from: a, to: b}]
)");
  write("odd.yaml", "{gpu0.l2_tlb.entries: 16, gpu0.l2_tlb.ways: 7}");
  const json results = compare({"case.yaml", "--designs", "separate,odd.yaml,uva"});
  CHECK(results.at("/separate/faults/0/kind"_json_pointer) == "invalid_copy");
  CHECK(results.at("odd").at("status") == "error");
  CHECK(results.at("uva").at("status") == "ok");
  CHECK_THAT(output_of({"compare", "case.yaml", "--designs", "separate,odd.yaml,uva"}),
             Contains("fault: invalid_copy") && Contains("contradicts") && Contains("uva takes"));

  // The same contradiction is bad input where no design is to blame.
  CHECK_THAT(refusal_of({"compare", "case.yaml", "--set", "gpu0.l2_tlb.entries=16", "--set",
                         "gpu0.l2_tlb.ways=7"}),
             Contains("gpu0.l2_tlb.ways"));
}

json verdict_on(const User& user, const std::string& text, const std::string& designs) {
  user.write("kernels.ptx", project_file("tests/models/kernels.ptx"));
  user.write("case.yaml", "platform: classroom\nmodules: [kernels.ptx]\n" + text);
  return json::parse(user.output_of({"compare", "case.yaml", "--designs", designs, "--json", "-"}));
}

TEST_CASE_METHOD(User, "compare leaves the warm-up out of its ranking") {
  const json verdict = verdict_on(*this, R"(
buffers: {a: {size: 64 KiB, fill: 1}}
steps:
  - launch: {kernel: add_one, grid: 64, block: 256, args: [a, a]}
  - sync
  - reset_stats
  - launch: {kernel: add_one, grid: 64, block: 256, args: [a, a]})",
                                  "zero-copy,managed");
  CHECK(verdict["metric"] == "measured_ns");
  CHECK(verdict["ranking"][0] == "managed");
  const json& managed = verdict["designs"]["managed"];
  CHECK(verdict["verdict"][0].get<std::string>().starts_with("After the warm-up, managed wins"));
  CHECK(managed["steps"].back()["duration_ns"].get<double>() <
        managed["time_ns"].get<double>() / 2);
}

TEST_CASE_METHOD(User, "compare ranks a periodic scenario by its repetitions") {
  const json verdict = verdict_on(*this, R"(
buffers: {a: {size: 64 KiB}}
steps:
  - repeat:
      times: 4
      every: 16 ms
      steps: [host: {write: a}, launch: {kernel: add_one, grid: 64, block: 256, args: [a, a]}])",
                                  "managed,zero-copy");
  CHECK(verdict["metric"] == "latency.repetition.p50_ns");
  CHECK(verdict["ranking"][0] == "zero-copy");
  CHECK(verdict["designs"]["managed"]["stats"]["latency.repetition.count"] == 3);
}

TEST_CASE_METHOD(User, "compare says so when a design only keeps kernels from overlapping") {
  const json verdict = verdict_on(*this, R"(
buffers: {a: {size: 8 KiB, fill: 1}}
steps:
  - launch: {kernel: nap, grid: 1, block: 1, args: [a], device: gpu0}
  - launch: {kernel: nap, grid: 1, block: 1, args: [a + 4 KiB], device: gpu1})",
                                  "uva-pinned,zero-copy");
  CHECK_THAT(verdict["verdict"][0], Contains("fewer run side by side"));
}

const char* const small_pipeline = R"(
platform: classroom
buffers: {a: {size: 128 KiB, fill: 1}, b: {size: 128 KiB, memory: gpu0}}
latencies: {piece: {from: send, to: send}}
steps:
  - repeat: {times: 3, every: 1 ms, steps: [copy: {name: send, from: a, to: b, kind: host_to_device}]}
)";

TEST_CASE_METHOD(ComparingUser, "compare simulates both lifetimes, and run and compare either") {
  write("case.yaml", small_pipeline);
  const json both = compare({"case.yaml", "--designs", "uva-pinned"}).at("uva-pinned");
  const json once = run({"case.yaml", "--design", "uva-pinned", "--lifetime", "one-shot"});
  CHECK(both.at("lifetime") == "steady");
  CHECK(once.at("lifetime") == "one-shot");
  CHECK(both.at("one_shot_ns") == once.at("time_ns"));
  CHECK(both.at("one_shot_ns") > both.at("time_ns"));
  output_of({"run", "vector-add", "--set", "params.n=1024", "--record", "case.csv"});
  const json replayed = compare({"case.csv", "--designs", "zero-copy"}).at("zero-copy");
  CHECK(replayed.at("one_shot_ns") > replayed.at("time_ns"));
  CHECK(compare({"case.yaml", "--designs", "uva-pinned", "--lifetime", "one-shot"})
            .at("/uva-pinned/time_ns"_json_pointer) == once.at("time_ns"));
  CHECK(!compare({"case.yaml", "--designs", "uva", "--lifetime", "steady"})
             .at("uva")
             .contains("one_shot_ns"));

  write("own.yaml", "steps: [alloc: {buffer: a, size: 64 KiB}, host: {write: a, value: 1}]");
  const json own = compare({"own.yaml", "--designs", "uva"}).at("uva");
  CHECK(own.at("one_shot_ns") == own.at("time_ns"));
  CHECK(!own.contains("one_shot"));
  CHECK_THAT(refusal_of({"run", "own.yaml", "--lifetime", "once"}), Contains("'one-shot'"));
}

TEST_CASE_METHOD(User, "compare ranks by the first latency, or by the metric that it is given") {
  write("case.yaml", small_pipeline);
  const auto with = [](Words more) {
    more.insert(more.begin(), {"compare", "case.yaml", "--designs", "uva,uva-pinned"});
    return more;
  };
  const json usual = json::parse(output_of(with({"--json", "-"})));
  CHECK(usual.at("metric") == "latency.piece.p50_ns");
  CHECK(usual.at("ranking") == json{"uva-pinned", "uva"});
  CHECK_THAT(output_of(with({"--metric", "driver.staged_bytes", "--functional"})),
             Contains("By driver.staged_bytes, uva-pinned wins, with 0."));
  CHECK_THAT(refusal_of(with({"--metric", "driver.staged_byte"})), Contains("did you mean"));
  CHECK_THAT(refusal_of(with({"--metric", "time_ns", "--functional"})), Contains("no time"));
  CHECK_THAT(refusal_of(with({"--metric", "one_shot_ns", "--lifetime", "steady"})),
             Contains("no one-shot time"));
}

TEST_CASE_METHOD(User, "compare says when no design of a family could be judged") {
  const json verdict =
      json::parse(output_of({"compare", "oversubscription", "--set", "params.sweeps=1", "--designs",
                             "uva,uva-pinned,zero-copy", "--lifetime", "steady", "--json", "-"}));
  CHECK(verdict.at("unjudged_families") == json{"copying"});
  CHECK_THAT(verdict.at("verdict").at(0),
             StartsWith("No design that copies buffers could be judged") &&
                 Contains("uva and uva-pinned cannot be judged, since the buffers do not fit"));
}

TEST_CASE_METHOD(ComparingUser, "a setting that undoes a design is named, and no row mislabelled") {
  write("case.yaml", small_pipeline);
  const json pinned = compare({"case.yaml", "--designs", "uva,uva-pinned,zero-copy", "--set",
                               "driver.mirror_memory=pinned"});
  CHECK(pinned.at("/uva/error"_json_pointer) ==
        "driver.mirror_memory is pinned, but the design uva has pageable");
  CHECK(pinned.at("/uva-pinned/status"_json_pointer) == "ok");
  CHECK(pinned.at("/zero-copy/status"_json_pointer) == "ok");
  CHECK_THAT(run({"case.yaml", "--set", "driver.mirror_memory=pinned"}).at("notes").at(0),
             Contains("override the design"));

  CHECK_THAT(output_of({"compare", "case.yaml", "--designs", "svm", "--set", "gpu0.ats=false"}),
             Contains("contradicts the settings") && !Contains("workload"));
  CHECK(compare({"case.yaml", "--designs", "svm", "--set", "iommu.mode=nested"})
            .at("/svm/status"_json_pointer) == "ok");
  CHECK_THAT(refusal_of({"run", "case.yaml", "--design", "svm", "--set", "iommu.mode=disabled"}),
             Contains("iommu.mode = disabled contradicts"));
}

TEST_CASE_METHOD(User, "a program that is killed for want of memory is not blamed") {
  write("killed", "#!/bin/sh\necho >> tries\nkill -9 $$\n");
  const ProgramOutcome outcome =
      shell("chmod +x killed; uvasim compare --designs uva,svm -j 2 -- ./killed; wc -l < tries");
  CHECK_THAT(outcome.output, Contains("this computer ran out of memory") && !Contains("workload") &&
                                 Catch::EndsWith("\n4\n"));
}

TEST_CASE_METHOD(User, "a simulation that dies is a row with its cause") {
  write("endless.yaml", R"(
buffers: {a: {size: 1 MiB, memory: pinned}}
steps: [host: {read: a, pattern: random, stride: 64, count: 1e15}]
)");
  const ProgramOutcome outcome =
      shell("ulimit -c 0; ulimit -S -t 2; uvasim compare endless.yaml --designs uva");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.output, Contains("did not finish") && Contains("CPU time limit exceeded"));
}

TEST_CASE_METHOD(User, "compare refuses bad input before it runs anything") {
  CHECK_THAT(refusal_of({"compare", "sort", "--designs", "uva,zerocopy"}),
             StartsWith("<command line>:1:35: error: ") && Contains("did you mean 'zero-copy'?"));
  CHECK_THAT(refusal_of({"compare", "sort", "--designs", "uva,"}), Contains("a design's name"));
  CHECK_THAT(refusal_of({"compare", "sort", "--designs", "uva,uva"}), Contains("two designs"));
  CHECK_THAT(refusal_of({"compare", "sort", "-j", "0"}), Contains("from 1 up"));
  write("mine.yaml", "extends: uva");
  CHECK_THAT(refusal_of({"compare", "sort", "--designs", "mine.yaml", "--json", "mine.yaml"}),
             Contains("an input"));
}

TEST_CASE_METHOD(User, "compare marks the designs on which the platform has no evidence") {
  const Words words{"compare", "vector-add", "--set", "params.n=1024", "--designs", "uva,svm"};
  CHECK_THAT(output_of(words),
             Contains("svm ?") && !Contains("uva ?") && Contains("? no evidence"));
  const auto marked_on = [&](const std::string& platform) {
    Words all = words;
    all.insert(all.end(), {"--platform", platform, "--json", "-"});
    return json::parse(output_of(all)).at("without_evidence");
  };
  CHECK(marked_on("coherent-superchip") == json{"uva"});
  CHECK(marked_on("h200-pcie5") == json{"uva", "svm"});
}

TEST_CASE_METHOD(User, "compare says when the size of malloc's pages decides its verdict") {
  write("case.yaml", R"(
buffers: {a: {size: 64 MiB}}
steps: [dma: {device: gpu0, read: a, size: 64, count: 2000, pattern: random, outstanding: 1}]
)");
  std::string table = output_of({"compare", "case.yaml", "--designs", "zero-copy,svm", "--lifetime",
                                 "steady", "--set", "iommu.iotlb.entries=16"});
  std::ranges::replace(table, '\n', ' ');
  CHECK_THAT(table, Contains("zero-copy wins") && Contains("with cpu.huge_pages=always, svm wins"));
  CHECK_THAT(
      output_of({"compare", "sparse-gather", "--designs", "uva,svm", "--lifetime", "steady"}),
      !Contains("page size"));
}

// It spares itself the second runs of designs that it takes to be too far behind.
TEST_CASE_METHOD(ComparingUser, "compare names malloc's pages just when they change the winner") {
  const auto [elements, decide] = GENERATE(table<std::string, bool>(
      {{"params.n=16384", false}, {"params.n=262144", false}, {"params.n=524288", true}}));
  const Words words{"vector-add",
                    "--lifetime",
                    "one-shot",
                    "--set",
                    elements,
                    "--designs",
                    "uva,managed,managed-prefetch,svm"};
  const auto winner_with = [&](const std::string& pages) {
    Words own = words;
    own.insert(own.end(), {"--set", "cpu.huge_pages=" + pages});
    const json designs = compare(own);
    std::map<double, std::string> by_time;
    for (const auto& design : designs.items()) by_time[design.value().at("time_ns")] = design.key();
    return by_time.begin()->second;
  };
  CHECK((winner_with("on_request") != winner_with("always")) == decide);

  Words command = words;
  command.insert(command.begin(), "compare");
  std::string said = output_of(command);
  std::ranges::replace(said, '\n', ' ');
  CHECK((said.find("page size of malloc's memory decides") != std::string::npos) == decide);
}

}  // namespace
}  // namespace uvasim::end_to_end
