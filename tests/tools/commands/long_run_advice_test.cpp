#include "tools/uvasim/long_run_advice.hpp"

#include <catch2/catch.hpp>
#include <vector>

namespace uvasim::cli {
namespace {

using Catch::Contains;

/// What is said in each second of a run of 100 steps, by the second.
std::vector<std::pair<int, std::string>> advice_at(double steps_a_second, bool is_timed = true) {
  LongRunAdvice advice;
  std::vector<std::pair<int, std::string>> said;
  for (int second = 1; second <= 100 && second * steps_a_second < 100; ++second) {
    const double done = second * steps_a_second;
    const Progress progress{.step_count = 100,
                            .steps_left = 100 - done,
                            .steps_behind = done,
                            .times_everything = is_timed};
    if (const auto text = advice.consider(progress, std::chrono::seconds(second)))
      said.emplace_back(second, *text);
  }
  return said;
}

TEST_CASE("a long run says early, and once, how long it will take and how to shorten it") {
  const auto said = advice_at(100.0 / (3 * 3600));
  REQUIRE(said.size() == 1);
  CHECK(said[0].first < 10);
  CHECK_THAT(said[0].second, Contains("about 3 hours") && Contains("sim.fidelity=sampled"));
}

TEST_CASE("so does one whose pace cannot be told") {
  const auto said = advice_at(0);
  REQUIRE(said.size() == 1);
  CHECK_THAT(said[0].second, Contains("No step or block"));
}

TEST_CASE("a short run gets no advice, nor one that has taken it") {
  CHECK(advice_at(2).empty());
  CHECK(advice_at(0.001, false).empty());
}

}  // namespace
}  // namespace uvasim::cli
