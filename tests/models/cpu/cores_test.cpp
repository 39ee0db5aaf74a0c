#include "tests/models/bench.hpp"

namespace uvasim::testing {

TEST_CASE("Cores that share L3 and DRAM take the time that they do at exact fidelity") {
  const std::string scenario = R"(
buffers: {a: {size: 1 MiB, memory: pageable, page_size: 2 MiB}}
threads:
  - steps: [host: {read: a, pattern: random, count: 3000}]
  - steps: [host: {read: a, pattern: random, count: 3000}]
  - steps: [host: {read: a, pattern: random, count: 3000}]
  - steps: [host: {read: a, pattern: random, count: 3000}]
)";
  const double exact = to_nanoseconds(run(scenario, {"sim.fidelity=exact"}).time);
  CHECK(to_nanoseconds(run(scenario).time) == Approx(exact).epsilon(0.005));
}

}  // namespace uvasim::testing
