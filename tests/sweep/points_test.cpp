#include <catch2/catch.hpp>

#include "tests/sweep/sweeper.hpp"

namespace uvasim::end_to_end {

using Catch::Contains;
using Catch::StartsWith;

TEST_CASE("Each point is what a single run gives, however many run at once") {
  const Sweeper user;
  user.sweep({"copy.yaml", "--vary", "gpu0.link.gen=1,3", "--vary", "design=uva,svm", "-j", "1"});
  const std::string table = user.read("out/results.csv");
  CHECK_THAT(table, StartsWith("gpu0.link.gen,design,status,time_ns,steps.move.duration_ns,cpu."));
  CHECK(user.column("design") == Words{"uva", "svm", "uva", "svm"});

  json single = user.run({"copy.yaml", "--set", "gpu0.link.gen=3", "--design", "svm"});
  CHECK(std::stod(user.column("time_ns").at(3)) == single["time_ns"].get<double>());
  json kept = json::parse(user.read("out/" + user.column("result").at(3)));
  for (const char* key : {"host", "point"}) single.erase(key), kept.erase(key);
  CHECK(kept == single);

  user.script("uvasim sweep copy.yaml --vary gpu0.link.gen=1,3 --vary design=uva,svm -j 4 --out b");
  CHECK(user.read("b/results.csv") == table);
}

TEST_CASE("A value with a unit also has a column of numbers, and repetitions add up") {
  const Sweeper user;
  user.sweep({"copy.yaml", "--vary", "params.size=4KiB,8KiB", "--vary", "gpu*.clock=1.5GHz",
              "--vary", "params.times=1+2"});
  CHECK(user.column("params.size") == Words{"4KiB", "8KiB"});
  CHECK(user.column("params.size_bytes") == Words{"4096", "8192"});
  CHECK(user.column("gpu*.clock_hz") == Words{"1500000000", "1500000000"});
  CHECK(user.column("params.times") == Words{"3", "3"});
  CHECK(user.column("steps.move.count") == Words{"3", "3"});
  CHECK(user.column("steps.move.bytes") == Words{"12288", "24576"});
}

TEST_CASE("A plan file finds its files beside itself, and flags override it") {
  const Sweeper user;
  user.write("plans/slow.yaml", "extends: classroom\nnodes: {gpu0: {link: {lanes: 1}}}\n");
  user.write("plans/plan.yaml", R"(version: 1
workload: ../copy.yaml
set: {params: {times: 2}}
vary:
  platform: [classroom, slow.yaml]
  params.size: 1K..4K:x2
  gpu0: {link: {gen: [1..3]}}
pair: [params.size, gpu0.link.gen]
exclude: [{platform: slow.yaml, params.size: [2K, 4K]}]
out: ../out
partition: unused without --slurm
)");
  user.output_of({"sweep", "plans/plan.yaml"});
  CHECK(user.column("platform") == Words{"classroom", "classroom", "classroom", "slow.yaml"});
  CHECK(user.column("params.size") == Words{"1024", "2048", "4096", "1024"});
  CHECK(user.column("gpu0.link.gen") == Words{"1", "2", "3", "1"});
  CHECK(user.column("steps.move.count").front() == "2");

  user.output_of({"sweep", "plans/plan.yaml", "--vary", "gpu0.link.gen=4,5,6", "--sample", "9"});
  CHECK(user.column("gpu0.link.gen") == Words{"4", "5", "6", "4"});
}

TEST_CASE("An axis that leaves another, or an option, nothing to set is refused") {
  const Sweeper user;
  const auto refusal = [&](const char* option, const char* first, const char* axis) {
    return user.refusal_to_sweep({"copy.yaml", option, first, "--vary", axis});
  };
  CHECK_THAT(refusal("--vary", "gpu0.link.gen=1,5", "gpu*.link.gen=2,3"), Contains("vary nothing"));
  CHECK_THAT(refusal("--vary", "g*.link.gen=1,5", "*.link.gen=2,3"), Contains("vary nothing"));
  CHECK_THAT(refusal("--set", "gpu0.link.gen=1", "gpu*.link.gen=2,3"), Contains("no effect"));
  CHECK_THAT(refusal("--set", "params.times=1", "params.times=2,3"), Contains("no effect"));
  CHECK_THAT(refusal("--design", "svm", "design=uva,managed"), Contains("no effect"));

  // The first axis still has the other GPUs.
  CHECK(user.to_run({"copy.yaml", "--platform", "eight-gpu-nvlink", "--vary", "gpu*.link.gen=1,2",
                     "--vary", "gpu0.link.gen=3,4"}) == 4);

  user.write("plan.yaml", R"(workload: copy.yaml
set: {params: {times: 2}}
vary: {gpu0: {link: {gen: [1, 2]}}})");
  CHECK_THAT(user.refusal_to_sweep({"plan.yaml", "--vary", "*.link.gen=3"}), Contains("nothing"));
  CHECK_THAT(user.refusal_to_sweep({"plan.yaml", "--set", "gpu0.link.gen=3"}),
             Contains("no effect"));
  CHECK(user.to_run({"plan.yaml", "--vary", "params.times=1,3"}) == 4);
}

TEST_CASE("A sweep and a comparison name only the settings that none of their runs feels") {
  const Sweeper user;
  const std::string options =
      " --set params.n=1K --set driver.prefetcher=none --set gpu0.cache.ways=2";
  for (const std::string command : {"sweep vector-add --out out --vary design=uva,managed",
                                    "compare vector-add --designs uva,managed"}) {
    const std::string text = user.script("uvasim " + command + options);
    CHECK_THAT(text, Contains("feels gpu0.cache.ways") && !Contains("driver.prefetcher"));
    const json notes =
        json::parse(user.script("uvasim " + command + options + " --json -"))["notes"];
    CHECK_THAT(notes.at(0), Contains("gpu0.cache.ways"));
  }
  CHECK_THAT(user.script("uvasim run vector-add" + options),
             Contains("cannot feel gpu0.cache.ways") && Contains("driver.prefetcher"));
}

TEST_CASE("Workloads may differ in their steps and statistics") {
  const Sweeper user;
  user.write("wait.yaml", "platform: fpga-pcie3\nsteps: [{delay: {name: idle, time: 2 us}}]\n");
  const json table =
      json::parse(user.sweep({"--vary", "workload=copy.yaml,wait.yaml", "--json", "-"}));
  CHECK(user.column("steps.idle.duration_ns") == Words{"", "2000"});
  CHECK(user.column("gpu0.link.downstream_bytes").at(1).empty());
  CHECK(table["points"][1]["steps.idle.duration_ns"] == 2000);
  CHECK(table["points"][1]["workload"] == "wait.yaml");
}

TEST_CASE("A mistake at any point stops the sweep before it starts, and is pointed at") {
  const Sweeper user;
  const auto refusal = [&](const std::string& axis) {
    return user.refusal_to_sweep({"copy.yaml", "--vary", axis});
  };
  // "uvasim sweep --out out copy.yaml --vary " takes 40 columns.
  CHECK_THAT(refusal("gpu0.link.gen=1,2,9"),
             StartsWith("<command line>:1:59:") && Contains("at the point gpu0.link.gen=9"));
  CHECK_THAT(refusal("gpu0.link.gem=1"),
             StartsWith("<command line>:1:41:") && Contains("did you mean"));
  CHECK_THAT(refusal("design=uva,svn"), StartsWith("<command line>:1:52:") && Contains("'svm'"));
  CHECK_THAT(refusal("workload=copy.yaml,gone.yaml"), StartsWith("<command line>:1:60:"));
  CHECK_THAT(refusal("params.size=8,0.5"), StartsWith("copy.yaml:4:") && Contains("size=0.5"));
  CHECK_THAT(refusal("workload=-"), Contains("from a pipe"));
  CHECK_THAT(refusal("args.n=1"), Contains("needs a program with {n}"));
  CHECK_THAT(user.refusal_to_sweep({"copy.yaml"}), Contains("something to vary"));
  CHECK_THAT(user.refusal_to_sweep({"copy.yaml", "--vary", "design=uva", "--mem", "1G"}),
             Contains("--mem needs --slurm"));

  user.write("plan.yaml", "workload: copy.yaml\nvary:\n  gpu0.link.lanes: [4, 5]\n");
  CHECK_THAT(user.refusal_to_sweep({"plan.yaml"}), StartsWith("plan.yaml:3:24:"));
  user.write("plan.yaml", "workload: copy.yaml\nvary: {design: uva}\nsamples: 3\n");
  CHECK_THAT(user.refusal_to_sweep({"plan.yaml"}), StartsWith("plan.yaml:3:1:"));
}

TEST_CASE("A fault or a timeout is a row, and the rest go on") {
  const Sweeper user;
  user.write("spin.yaml", R"(platform: classroom
params: {reads: 1, size: 4096}
buffers: {a: {size: 4096, memory: pageable}, b: {size: size, memory: gpu0}}
steps: [{host: {read: a, pattern: random, count: reads}}]
)");
  Words words{"spin.yaml",
              "--vary",
              "params.reads=1e11,1,1",
              "--vary",
              "params.size=4K,1T,4K",
              "--pair",
              "params.reads,params.size",
              "--timeout",
              "2.5s"};
  CHECK_THAT(user.sweep(words), Contains("3 points: 1 ok, 1 fault, 1 timeout"));
  CHECK(user.column("status") == Words{"timeout", "fault", "ok"});
  CHECK_THAT(user.read("out/results.csv"),
             Contains("it ran for longer than 2.5 s") && Contains("out_of_memory: "));

  CHECK(user.to_run(words) == 0);
  words.back() = "1min";
  CHECK(user.to_run(words) == 1);
  words.back() = "2500ms";
  CHECK(user.to_run(words) == 0);
  words.emplace_back("--retry");
  CHECK(user.to_run(words) == 1);
}

TEST_CASE("So is a crash, but a point that was killed is tried again") {
  const Sweeper user;
  const std::string signal = GENERATE("SEGV", "KILL");
  user.script(R"(ulimit -c 0
    export ASAN_OPTIONS=handle_segv=0
    "$0" sweep copy.yaml --vary params.times=1e6,2 -j 1 --out out & sweep=$!
    until point=$(cat /proc/$sweep/task/*/children) && [ -n "$point" ]; do sleep 0.02; done
    kill -)" + signal +
              " $point; wait $sweep");
  CHECK(user.column("status") == Words{"error", "ok"});
  CHECK(user.to_run({"copy.yaml", "--vary", "params.times=1e6,2"}) == (signal == "KILL" ? 1 : 0));
}

TEST_CASE("A point runs again from what it keeps, even when its files have gone") {
  const Sweeper user;
  user.sweep({"copy.yaml", "--vary", "params.size=1K,2K", "--design", "separate"});
  const std::string point = "out/" + user.column("result").at(1);
  user.script("rm copy.yaml; mkdir elsewhere; cd elsewhere; uvasim rerun ../" + point +
              " --json again.json || [ $? = 3 ]");
  CHECK_THAT(user.output_of({"diff", point, "elsewhere/again.json"}),
             Contains("The settings are the same") && Contains("The outcomes are the same"));
  CHECK_THAT(user.refusal_of({"rerun", point, "--json", point}), Contains("is an input"));
  CHECK_THAT(user.refusal_of({"rerun", "elsewhere/again.json"}), Contains("not a point"));
}

TEST_CASE("A sweep's report is a page, and no output replaces an input or the table") {
  const Sweeper user;
  user.sweep({"copy.yaml", "--vary", "params.size=1K,2K", "--report", "out/page.html"});
  CHECK_THAT(user.read("out/page.html"), Contains("<html") && Contains("steps.move.duration_ns"));
  CHECK_THAT(user.refusal_of(
                 {"sweep", "--vary", "workload=copy.yaml", "--out", "out", "--json", "copy.yaml"}),
             Contains("is an input"));
  CHECK_THAT(user.refusal_of({"sweep", "copy.yaml", "--vary", "design=uva", "--out", "out",
                              "--report", "out/results.csv"}),
             Contains("the sweep's table"));
}

}  // namespace uvasim::end_to_end
