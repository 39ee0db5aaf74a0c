#include "tests/traces/replayer.hpp"

namespace uvasim::end_to_end {
namespace {

TEST_CASE_METHOD(Replayer, "a recorded run replays as the workload runs, under any design") {
  const Words workload{"params.n=8192"};
  run({"vector-add", "--platform", "classroom", "--set", workload[0], "--record", "r.csv"});
  CHECK_THAT(read("r.csv"), StartsWith("# uvasim trace 1\n"));
  const std::string design = GENERATE("uva", "separate", "zero-copy", "managed", "svm");
  const json original = replay("vector-add", design, workload);
  const json again = replay("r.csv", design);
  for (const char* name : {"gpu0.global_load_sectors", "gpu0.global_store_sectors", "cpu.loads",
                           "driver.staged_bytes", "driver.migrated_bytes"}) {
    CAPTURE(design, name);
    CHECK(again.at(name) == original.at(name));
  }
  CHECK(number(again["time_ns"]) == near(original["time_ns"], 0.15));
}

TEST_CASE_METHOD(Replayer, "a recording of pages judges other designs") {
  const std::string workload = GENERATE("sort", "sparse-gather", "matrix-multiply");
  run({workload, "--record-pages", "pages.csv"});
  CHECK_THAT(read("pages.csv"), StartsWith("# uvasim trace 1\n# of pages\n"));
  for (const std::string design : {"uva-pinned", "zero-copy", "managed"}) {
    CAPTURE(workload, design);
    const json again = run({"pages.csv", "--design", design});
    CHECK(again.contains("time_interval_ns"));
    CHECK(number(again["time_ns"]) ==
          near(run({workload, "--design", design}).at("time_ns"), design == "managed" ? 0.5 : 0.3));
  }
}

TEST_CASE_METHOD(Replayer, "a recording of pages is small, and the same however it was timed") {
  const auto pages_with = [&](const Words& options) {
    Words words{"vector-add", "--set", "params.n=1048576", "--record-pages", "pages.csv"};
    words.insert(words.end(), options.begin(), options.end());
    run(words);
    CHECK(read("pages.csv").size() < 4096);
    return replay("pages.csv", "zero-copy").at("gpu0.link.downstream_bytes").get<double>();
  };
  const double timed = pages_with({});
  CHECK(timed == near(8 << 20));
  CHECK(pages_with({"--functional"}) == near(timed, 0.01));
  CHECK(pages_with({"--set", "sim.fidelity=sampled", "--set", "sim.sampling.spell=200"}) ==
        near(timed, 0.01));
}

TEST_CASE_METHOD(Replayer,
                 "a recording keeps the order of a buffer's users while other work goes on") {
  write("s.yaml", R"(
    platform: classroom
    buffers: {a: {size: 64 KiB, fill: 1}, other: {size: 4 KiB, memory: pinned}}
    steps:
      - dma: {device: gpu0, read: a, size: 4 KiB}
      - dma: {device: gpu0, read: other, size: 64, count: 4000, outstanding: 1}
      - host: {write: a, value: 2}
  )");
  run({"s.yaml", "--record", "r.csv"});
  CHECK(replay("r.csv", "managed").at("driver.migrated_bytes") == 2 * 65536);
}

TEST_CASE_METHOD(Replayer, "a recording keeps placed buffers, copies, fills and DMA") {
  write("s.yaml", R"(
    platform: classroom
    buffers:
      a: {size: 16 KiB, memory: pinned, fill: {ring: 1, stride: 256}}
      b: {size: 16 KiB, memory: gpu1}
    steps:
      - copy: {from: a, to: b}
      - memset: {buffer: b, value: 1}
      - dma: {device: fpga0, read: a, size: 128, count: 50, pattern: random}
      - dma: {device: fpga0, read: a, size: 64, pattern: chase}
  )");
  const json original = run({"s.yaml", "--record", "r.csv"}).at("stats");
  const json again = replay("r.csv", "managed");
  for (const char* name :
       {"gpu1.link.downstream_bytes", "fpga0.link.downstream_bytes", "gpu1.dma_bytes"}) {
    CAPTURE(name);
    CHECK(again.at(name) == original.at(name));
  }
  CHECK_THAT(refusal_of({"run", "r.csv", "--platform", "classroom", "--record", "r.csv"}),
             Contains("r.csv"));
}

TEST_CASE_METHOD(Replayer,
                 "a buffer on a memory node is recorded, replayed and reported as there") {
  write("p.yaml", "extends: classroom\nnodes: {cxl0: {type: memory, parent: switch0}}\n");
  write("s.yaml", R"(
    platform: p.yaml
    buffers: {a: {size: 16 KiB, memory: cxl0, fill: 1}}
    steps: [dma: {device: fpga0, read: a, size: 256}]
  )");
  const json original = run({"s.yaml", "--record", "r.csv", "--report", "r.html"}).at("stats");
  CHECK_THAT(read("r.csv"), Contains(R"(,cxl0,"a")"));
  CHECK(read("r.html").find(R"("memory":"cxl0")") != std::string::npos);
  const json again = run({"r.csv", "--platform", "p.yaml"}).at("stats");
  CHECK(number(original.at("cxl0.link.upstream_bytes")) >= 16384);
  CHECK(again.at("cxl0.link.upstream_bytes") == original.at("cxl0.link.upstream_bytes"));
  CHECK_THAT(refusal_of({"run", "r.csv", "--platform", "classroom"}), Contains("memory node"));
}

}  // namespace
}  // namespace uvasim::end_to_end
