#include <catch2/catch.hpp>

#include "tests/sweep/sweeper.hpp"

namespace uvasim::end_to_end {
namespace {

Words with_links(const Words& wishes) {
  Words words{"copy.yaml",         "--set",  "params.size=4M",       "--vary",
              "gpu0.link.gen=3,4", "--vary", "gpu0.link.lanes=1,2,4"};
  words.insert(words.end(), wishes.begin(), wishes.end());
  return words;
}

TEST_CASE_METHOD(Sweeper, "a sweep marks and prints the cheapest point that meets its conditions") {
  const std::string printed = sweep(with_links({"--minimize", "gpu0.link.lanes * gpu0.link.gen",
                                                "--require", "time_ns <= 2.5 * best(time_ns)"}));
  CHECK(column("optimal") == Words{"false", "false", "false", "true", "false", "false"});
  CHECK_THAT(printed, Catch::Contains("5 of 6 points meet") && Catch::Contains("the best is"));
}

TEST_CASE_METHOD(Sweeper, "two objectives give the points that no other beats on both") {
  sweep(with_links({"--minimize", "gpu0.link.lanes", "--minimize", "time_ns"}));
  CHECK(column("optimal") == Words{"false", "false", "false", "true", "true", "true"});
}

TEST_CASE_METHOD(Sweeper, "a switch counts as 0 or 1, and a word can be required") {
  sweep({"copy.yaml", "--vary", "gpu0.ats=false,true", "--vary", "iommu.invalidation=strict,lazy",
         "--minimize", "1 - gpu0.ats", "--require", "iommu.invalidation == strict"});
  CHECK(column("optimal") == Words{"false", "false", "true", "false"});
}

TEST_CASE_METHOD(Sweeper, "a wish that is none is refused before anything runs") {
  CHECK_THAT(refusal_to_sweep(with_links({"--minimize", "time_ns < 5"})),
             Catch::Contains("--require"));
  CHECK_THAT(refusal_to_sweep(with_links({"--require", "time_ns"})),
             Catch::Contains("expected a comparison"));
  CHECK_THAT(refusal_to_sweep(with_links({"--minimize", "(time_ns"})),
             Catch::Contains("--minimize"));
}

TEST_CASE_METHOD(Sweeper, "sensitivity finds the setting that limits a run, and its gain") {
  const Words narrow{"copy.yaml", "--set", "params.size=1M", "--set", "gpu0.link.lanes=1"};
  Words words = narrow;
  words.insert(words.begin(), "sensitivity");
  words.insert(words.end(), {"--json", "-"});
  const json settings = json::parse(output_of(words)).at("settings");
  const auto lanes = std::ranges::find(settings, "gpu0.link.lanes", [](const json& each) {
    return each.at("path").get<std::string>();
  });
  REQUIRE(lanes != settings.end());
  CHECK(lanes - settings.begin() < 2);  // beside the generation
  CHECK(lanes->at("basis") == "given");

  Words wider = narrow;
  wider.back() = "gpu0.link.lanes=2";
  CHECK(lanes->at("gain").get<double>() ==
        Approx(run(narrow)["time_ns"].get<double>() / run(wider)["time_ns"].get<double>()));
  CHECK(settings.back().at("gain") < 1.01);
}

}  // namespace
}  // namespace uvasim::end_to_end
