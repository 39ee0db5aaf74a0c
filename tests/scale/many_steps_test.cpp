#include "tests/scale/planner.hpp"

namespace uvasim::end_to_end {

TEST_CASE_METHOD(Planner, "a million steps take a million times as long as one") {
  write("case.yaml", "steps: [repeat: {times: 1_000_000, steps: [delay: {time: 2 us}]}]");
  CHECK_THAT(output_of({"run", "case.yaml"}), Contains("ok, 2 s simulated"));
}

TEST_CASE_METHOD(Planner, "launches that overfill the queue all run, in order") {
  const json body{bump("a"), {{"memset", {{"buffer", "b"}, {"value", 1}}}}};
  save({{"buffers", {{"a", words_in("gpu0")}, {"b", words_in("gpu0")}}},
        {"steps", {{{"repeat", {{"times", 5000}, {"steps", body}}}}, expect_first("a", 5000)}}});
  const json result = run({"case.yaml"});
  CHECK(result.at("expectations_held") == 1);
  CHECK(result.at("steps").at(9999).at("index") == 4999);
}

TEST_CASE_METHOD(Planner, "the work of a thousand streams that have ended keeps its order") {
  constexpr int streams = 1000;
  json steps;
  for (int each = 0; each < streams; ++each) {
    steps.push_back(
        bump(fmt::format("a + {}", 128 * each), {{"stream", fmt::format("s{}", each)}}));
  }
  steps.push_back({{"delay", {{"time", "1 s"}}}});
  const auto findings_after = [&](const json& wait, int status) {
    json all = steps;
    all.push_back(wait);
    all.push_back({{"host", {{"read", "a"}, {"wait", false}}}});
    save({{"buffers", {{"a", {{"size", 128 * streams}, {"memory", "pinned"}, {"fill", 0}}}}},
          {"steps", all}});
    return run({"case.yaml", "--check-memory"}, status).at("findings");
  };
  CHECK(findings_after("sync", 0).empty());
  CHECK(findings_after({{"host", {{"read", "a"}, {"bytes", 4}}}}, 0).empty());
  CHECK(findings_after({{"sync", {{"stream", "s999"}}}}, 3).at(0).at("kind") == "in_flight");
}

TEST_CASE_METHOD(Planner, "the host follows what the default streams of several GPUs have ended") {
  json steps;
  for (int each = 0; each < 4; ++each) {
    steps.push_back(bump(fmt::format("a + {}", 128 * each), {{"device", gpu(each)}}));
    steps.push_back({{"delay", {{"time", "1 ms"}}}});
  }
  steps.push_back({{"host", {{"read", "a"}}}});
  save({{"platform", "eight-gpu-nvlink"},
        {"buffers", {{"a", {{"size", 512}, {"memory", "pinned"}, {"fill", 0}}}}},
        {"steps", steps}});
  CHECK(run({"case.yaml", "--check-memory"}).at("findings").empty());
}

TEST_CASE_METHOD(Planner, "a fault names the nearest of many buffers") {
  json buffers;
  for (int each = 100; each < 1000; ++each) buffers[fmt::format("b{}", each)] = words_in("gpu0");
  const auto fault_at = [&](const std::string& pointer) {
    save({{"buffers", buffers}, {"steps", {{{"host", {{"read", pointer}, {"bytes", 1}}}}}}});
    return run({"case.yaml"}, 3).at("faults").at(0).at("message").get<std::string>();
  };
  CHECK_THAT(fault_at("b500 + 8"), Contains("at offset 8 in buffer 'b500'"));
  CHECK_THAT(fault_at("b100"), Contains("at offset 0 in buffer 'b100'"));
}

}  // namespace uvasim::end_to_end
