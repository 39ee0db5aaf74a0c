#include "tests/traces/replayer.hpp"

namespace uvasim::end_to_end {
namespace {

std::string loads_of_pages(unsigned pages, unsigned passes) {
  std::string text;
  for (unsigned each = 0; each < pages * passes; ++each) {
    text += fmt::format(" L {:08x},8\n", 0x10000000 + each % pages * 4096);
  }
  return text;
}

TEST_CASE_METHOD(Replayer, "a CPU trace misses in the TLBs as its pages say") {
  const json fits = replay_text(loads_of_pages(16, 10));
  CHECK(fits["cpu.loads"] == 160);
  CHECK(fits["cpu.page_faults"] == 16);
  CHECK(fits["cpu.l1_tlb.misses"] == 160);
  CHECK(fits["cpu.l2_tlb.misses"] == 16);
  CHECK(replay_text(loads_of_pages(17, 10))["cpu.l2_tlb.misses"] == 170);
  CHECK(replay("t", "uva", {"cpu.page_size=2MiB"})["cpu.l2_tlb.misses"] == 1);
}

TEST_CASE_METHOD(Replayer, "any address can be replayed, and an access may span two pages") {
  const json stats = replay_text(" M 00000ffe,4\n S ffffffffffffff00,8\n L 3ffffffc,8\n");
  CHECK(stats["cpu.loads"] == 2);
  CHECK(stats["cpu.stores"] == 2);
  CHECK(stats["cpu.page_faults"] == 5);
}

TEST_CASE_METHOD(Replayer, "the fault of a trace that is run by itself names no line") {
  write("t", "op,address,bytes\nread,0x10000,1000000000000\n");
  CHECK(run({"t"}, 3)["faults"][0]["step"] == "trace");
}

TEST_CASE_METHOD(Replayer, "instructions take issue slots, and dependent loads their latency") {
  std::string fetches;
  for (int each = 0; each < 10000; ++each) fetches += "I  00401000,4\n";
  CHECK(time_of(fetches, {"cpu.issue_width=4"}) == 2500);

  const auto loads = [&](char operand) {
    std::string records;
    for (int each = 0; each < 1001; ++each) records += champsim_record(0x7000, 0, 3, operand);
    return time_of(records, {"cpu.l1_cache.latency=5 cycles"});
  };
  CHECK(loads(3) - loads(4) == near(4000, 0.1));
}

TEST_CASE_METHOD(Replayer, "skip and limit select records, and a later step finds the same pages") {
  write("a.lackey", loads_of_pages(8, 3));
  write("two.yaml",
        "steps: [{trace: {file: a.lackey, limit: 8}}, {trace: {file: a.lackey, skip: 20}}]");
  const json stats = replay("two.yaml");
  CHECK(stats["cpu.loads"] == 12);
  CHECK(stats["trace.records"] == 12);
  CHECK(stats["cpu.page_faults"] == 8);
  CHECK(replay("a.lackey", "uva", {"trace.skip=2", "trace.limit=5"})["cpu.loads"] == 5);
}

TEST_CASE_METHOD(Replayer, "traces in threads run side by side in memory of their own") {
  write("a.lackey", loads_of_pages(8, 3));
  write("both.yaml",
        "threads: [{steps: [trace: {file: a.lackey}]}, {steps: [trace: {file: a.lackey}]}]");
  const json both = replay("both.yaml");
  CHECK(both["cpu.page_faults"] == 16);
  CHECK(number(both["time_ns"]) < 1.2 * number(replay("a.lackey")["time_ns"]));
}

TEST_CASE_METHOD(Replayer, "a pipe is replayed by run and by compare, but never looped") {
  write("a", loads_of_pages(4, 25000));  // more than is read to tell the format
  const auto piped = [&](const std::string& command) { return shell("cat a | uvasim " + command); };
  CHECK(json::parse(piped("run - --json -").output)["stats"]["cpu.loads"] == 100000);
  const json designs = json::parse(piped("compare /dev/stdin --designs uva,svm --json -").output);
  for (const json& result : designs.at("designs")) CHECK(result["stats"]["cpu.loads"] == 100000);

  write("twice.yaml", "steps: [repeat: {times: 2, steps: [trace: {file: /dev/stdin}]}]");
  CHECK_THAT(piped("run twice.yaml").errors, Contains("only once"));
  CHECK(shell("echo 'steps: [sync]' | uvasim run /dev/stdin").status == 0);
}

TEST_CASE_METHOD(Replayer, "a mistake in a trace or its step is bad input") {
  write("a.lackey", loads_of_pages(4, 1) + " L 1000zz00,8\n");
  CHECK_THAT(refusal_of({"run", "a.lackey"}), StartsWith("a.lackey:5:2: error:"));
  write("notes.txt", "Nothing to see\n");
  CHECK_THAT(refusal_of({"run", "notes.txt"}), Contains("neither a scenario nor a trace"));

  const auto step = [&](const std::string& keys) {
    write("s.yaml", "steps: [trace: {" + keys + "}]");
    return refusal_of({"run", "s.yaml"});
  };
  CHECK_THAT(step("file: b.lackey"), StartsWith("s.yaml:1:23:") && Contains("'a.lackey'?"));
  CHECK_THAT(step("file: a.lackey, device: gpu0"), Contains("runs on the CPU"));
  CHECK_THAT(step("file: a.lackey, gaps: drop"), Contains("is for profiles"));
  CHECK_THAT(step("file: a.lackey, format: champsim"), Contains("record 1"));
}

TEST_CASE_METHOD(Replayer, "a run without traces has their statistics too") {
  write("none.yaml", "steps: [sync]");
  const json stats = replay("none.yaml");
  for (const char* name : {"trace.kernels", "trace.copies", "trace.copy_bytes", "trace.copy_ns"}) {
    CHECK(stats.at(name) == 0);
  }
}

}  // namespace
}  // namespace uvasim::end_to_end
