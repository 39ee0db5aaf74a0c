#include "sim/base/statistics.hpp"

#include <catch2/catch.hpp>

namespace uvasim {

TEST_CASE("Statistics of one name are summed, sorted and reset") {
  Counter first = 2;
  Counter second = 3;
  Time busy{1500};
  Statistics all;
  all.add("gpu0.l1_tlb.hits", first, "Hits");
  all.add("gpu0.l1_tlb.hits", second, "Hits");
  all.add("gpu0.busy", busy, "Time at work");

  const std::vector<Statistic> snapshot = all.snapshot();
  REQUIRE(snapshot.size() == 2);
  CHECK(snapshot[0].name == "gpu0.busy_ns");
  CHECK(std::get<double>(snapshot[0].value) == 1.5);
  CHECK(snapshot[1].name == "gpu0.l1_tlb.hits");
  CHECK(std::get<Counter>(snapshot[1].value) == 5);

  all.reset();
  CHECK(second == 0);
  CHECK(busy == Time::zero());
}

}  // namespace uvasim
