#include "tests/scale/planner.hpp"

namespace uvasim::end_to_end {

TEST_CASE_METHOD(Planner, "a buffer passes through 64 GPUs under every design") {
  constexpr int gpus = 64;
  json steps;
  for (int each = 0; each < gpus; ++each) {
    steps.push_back(bump("a", {{"device", gpu(each)}, {"stream", "relay"}}));
  }
  steps.push_back(expect_first("a", gpus));
  save({{"platform", platform_of(gpus, GENERATE(false, true))},
        {"buffers", {{"a", words_in("")}}},
        {"steps", steps}});

  const json designs = json::parse(output_of({"compare", "case.yaml", "--json", "-"}))["designs"];
  CHECK(designs.size() == listed("designs").size());
  for (const auto& design : designs.items()) {
    CAPTURE(design.key());
    CHECK(design.value().at("status") == "ok");
    CHECK(design.value().at("expectations_held") == 1);
    CHECK(design.value().at("stats").at("gpu63.kernels") == 1);
  }
}

TEST_CASE_METHOD(Planner, "each of 64 GPUs copies straight to every other") {
  constexpr int gpus = 64;
  const bool has_nvlink = GENERATE(false, true);
  json buffers;
  json steps;
  json everyone;
  for (int from = 0; from < gpus; ++from) {
    everyone.push_back(from + 1);
    buffers["out_" + gpu(from)] = {
        {"type", "u32"}, {"count", 1}, {"memory", gpu(from)}, {"fill", from + 1}};
    buffers["in_" + gpu(from)] = {{"type", "u32"}, {"count", gpus}, {"memory", gpu(from)}};
    for (int to = 0; to < gpus; ++to) {
      if (to != from) steps.push_back({{"peer", {{"device", gpu(from)}, {"to", gpu(to)}}}});
      const std::string slot = fmt::format("in_{} + {}", gpu(to), 4 * from);
      steps.push_back({{"copy", {{"from", "out_" + gpu(from)}, {"to", slot}}}});
    }
  }
  for (int to = 0; to < gpus; ++to) {
    steps.push_back({{"expect", {{"buffer", "in_" + gpu(to)}, {"values", everyone}}}});
  }
  save({{"platform", platform_of(gpus, has_nvlink)}, {"buffers", buffers}, {"steps", steps}});

  const json result = run({"case.yaml", "--check-memory"});
  CHECK(result.at("expectations_held") == gpus);
  CHECK(result.at("stats").at("driver.staged_bytes") == 0);
  const json& link = result.at("links").at(has_nvlink ? "nvlink0.gpu63" : "gpu63");
  CHECK(link.at("upstream_bytes") == 4 * (gpus - 1));
}

}  // namespace uvasim::end_to_end
