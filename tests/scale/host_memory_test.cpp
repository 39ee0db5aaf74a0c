#include "tests/scale/planner.hpp"

namespace uvasim::end_to_end {
namespace {

const std::string vast_machine = "set: {gpu0.memory.size: 8 TiB, gpu0.page_size: 1 GiB}\n";
const std::string vast_buffers = R"(buffers:
  small: {size: 1 GiB, memory: gpu0, fill: 1}
  vast: {size: 7 TiB, memory: gpu0, fill: value}
params: {value: 1}
steps: [sync]
)";

}  // namespace

TEST_CASE_METHOD(Planner, "fills that this computer cannot hold are refused at the largest") {
  write("case.yaml", vast_machine + vast_buffers);
  CHECK_THAT(refusal_of({"run", "case.yaml"}),
             Contains("case.yaml:4:") && Contains("TiB of real memory, but"));

  write("case.yaml", vast_machine +
                         "steps:\n"
                         "  - alloc: {buffer: vast, size: 7 TiB, memory: gpu0, fill: 1}\n");
  CHECK_THAT(refusal_of({"run", "case.yaml"}),
             Contains("case.yaml:3:") && Contains("fill needs 7 TiB of real memory"));
}

TEST_CASE_METHOD(Planner, "zeros take no real memory") {
  write("case.yaml",
        vast_machine + "buffers: {vast: {size: 7 TiB, memory: gpu0, fill: 0}}\nsteps: [sync]");
  CHECK(run({"case.yaml"}).at("host").at("peak_rss_bytes") < 1 << 30);
}

TEST_CASE_METHOD(Planner, "what the simulated machine cannot hold is its own fault") {
  write("case.yaml", vast_buffers);
  CHECK(run({"case.yaml"}, 3).at("faults").at(0).at("kind") == "out_of_memory");
}

TEST_CASE_METHOD(Planner, "under a cap on address space, ordinary runs fit and others are told") {
  // AddressSanitizer reserves terabytes.
  if (shell("ulimit -v 1048576; uvasim --version").status != 0) return;
  const auto capped = [&](const std::string& words) {
    return shell("ulimit -v 1048576; uvasim run " + words);
  };
  CHECK(capped("vector-add --platform eight-gpu-nvlink").status == 0);

  save({{"platform", platform_of(64, true)}, {"steps", {"sync"}}});
  CHECK(capped("case.yaml").status == 0);

  write("case.yaml", "buffers: {a: {size: 2 GiB, fill: 1}}\nsteps: [sync]");
  const ProgramOutcome filled = capped("case.yaml");
  CHECK(filled.status == 2);
  CHECK_THAT(filled.errors, Contains("need 2 GiB") && Contains("ulimit -v"));

  write("case.yaml",
        "set: {cpu.memory.size: 8 TiB}\nbuffers: {a: {size: 1 TiB, page_size: 4 KiB}}");
  const ProgramOutcome paged = capped("case.yaml");
  CHECK(paged.status == 2);
  CHECK_THAT(paged.errors, Contains("'a' has 268435456 pages") && Contains("needs 2 GiB"));

  write("case.yaml", "steps: [repeat: {times: 50_000_000, steps: [sync]}]");
  const ProgramOutcome endless = capped("case.yaml");
  CHECK(endless.status == 2);
  CHECK_THAT(endless.errors, Contains("the results of 50000000 steps need"));
}

}  // namespace uvasim::end_to_end
