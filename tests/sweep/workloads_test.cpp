#include <catch2/catch.hpp>

#include "tests/sweep/sweeper.hpp"

namespace uvasim::end_to_end {

using Catch::Contains;

TEST_CASE("Traces are swept, and a changed one is run again") {
  const Sweeper user;
  const std::string load = "I  04000000,3\n L 10000000,8\n";
  user.write("short.lackey", load + load);
  user.write("long.lackey", load + load + load);
  const Words words{"--vary", "workload=short.lackey,long.lackey", "--vary", "trace.skip=0,2"};
  user.sweep(words);
  CHECK(user.column("cpu.loads") == Words{"2", "1", "3", "2"});
  CHECK(user.to_run(words) == 0);

  user.write("replay.yaml", "steps: [{trace: {file: long.lackey}}]\n");
  const Words in_scenario{"replay.yaml", "--vary", "cpu.page_size=4K,2M"};
  user.sweep(in_scenario);
  user.write("long.lackey", load + load + load + load);
  CHECK(user.to_run(words) == 2);
  CHECK(user.to_run(in_scenario) == 2);
  CHECK_THAT(user.refusal_of({"rerun", "out/" + user.column("result").front()}),
             Contains("'long.lackey' has changed"));
}

TEST_CASE("A point keeps its lifetime, from a flag or a plan, and is run again with it") {
  const Sweeper user;
  const Words steady{"copy.yaml", "--vary", "gpu0.link.gen=3"};
  user.sweep(steady);
  const std::string before = "out/" + user.column("result").front();
  user.write("plan.yaml", "{workload: copy.yaml, lifetime: one-shot, vary: {gpu0.link.gen: 3}}");
  CHECK(user.to_run({"plan.yaml"}) == 1);
  CHECK(user.to_run({"plan.yaml", "--lifetime", "steady"}) == 0);
  user.sweep({"plan.yaml"});
  const std::string after = "out/" + user.column("result").front();
  CHECK(json::parse(user.output_of({"rerun", after, "--json", "-"})).at("lifetime") == "one-shot");
  CHECK_THAT(user.output_of({"diff", before, after}), Contains("lifetime"));

  user.write("odd.yaml", "{workload: copy.yaml, lifetime: once, vary: {gpu0.link.gen: 3}}");
  CHECK_THAT(user.refusal_of({"sweep", "odd.yaml", "--out", "out"}), Contains("odd.yaml:1:"));
}

TEST_CASE("A damaged trace is refused before any point runs") {
  const Sweeper user;
  user.write("cut.csv", "Start (ns),Duration (ns),Strm,Name\n1000,20,7,k\n2000,20,7\n");
  CHECK_THAT(user.refusal_to_sweep({"cut.csv", "--vary", "gpu0.link.gen=3,4"}),
             Contains("cut.csv:3:"));
}

TEST_CASE("A trace's keys are among the settings that diff compares") {
  const Sweeper user;
  user.write("t.lackey", "I  04000000,3\n L 10000000,8\nI  04000000,3\n L 10000000,8\n");
  user.script("uvasim run t.lackey --json a.json --set trace.skip=0");
  user.script("uvasim run t.lackey --json b.json --set trace.skip=2");
  const json difference = json::parse(user.output_of({"diff", "a.json", "b.json", "--json", "-"}));
  CHECK(difference["settings"] == json::parse(R"({"trace.skip": {"a": 0, "b": 2}})"));
}

TEST_CASE("A program gets its arguments, its output is kept, and its failure is a row") {
  const Sweeper user;
  user.write("program", "#!/bin/sh\necho \"given $1\"\nexit ${1#--status=}\n");
  user.write("data", "1");
  user.script("chmod +x program");
  const Words words{"--vary", "args.n=0,3", "--", "./program", "--status={n}", "data"};
  CHECK_THAT(user.sweep(words), Contains("the program's exit status was 3"));
  CHECK(user.column("status") == Words{"ok", "error"});
  CHECK(user.column("program_status") == Words{"0", "3"});
  const std::filesystem::path point = "out/" + user.column("result").front();
  CHECK(user.read(std::filesystem::path(point).replace_extension(".log")) == "given --status=0\n");
  CHECK(user.script("cd out; uvasim rerun ../" + point.string()) == "given --status=0\n");

  CHECK(user.to_run(words) == 0);
  const std::string file = GENERATE("program", "data");
  user.write(file, user.read(file) + "\n");
  CHECK(user.to_run(words) == 2);
}

TEST_CASE("A sweep stops if an input that it has not copied changes under it") {
  const Sweeper user;
  user.write("program", "#!/bin/sh\n[ $1 != 2 ] || echo >> data\n");
  user.write("data", "");
  user.script("chmod +x program");
  CHECK_THAT(user.refusal_of({"sweep", "--vary", "args.n=1..3", "--input", "data", "-j", "1",
                              "--out", "out", "--", "./program", "{n}"}),
             Contains("'data' has changed"));
  CHECK(user.script("ls out/points | wc -l") == "1\n");
}

}  // namespace uvasim::end_to_end
