#include "sim/ptx/simt/link_requests.hpp"

#include <catch2/catch.hpp>

namespace uvasim::simt {

TEST_CASE("a page has one run for each size and kind of request, however the sizes alternate") {
  LinkRequests requests;
  LinkRequests::Latest page = 0;
  LinkRequests::Latest other_page = 0;
  for (std::uint64_t line = 0; line < 9; ++line)
    requests.add({4096 + 128 * line, static_cast<std::uint8_t>(line % 3 == 0 ? 64 : 32)}, page);
  requests.add({8192, 32}, other_page);
  requests.add({.address = 8192, .bytes = 32, .is_cached = true}, other_page);

  std::vector<std::pair<unsigned, unsigned>> runs;
  for (const LinkRequests::Run& run : requests.runs())
    runs.emplace_back(run.first.bytes, run.count);
  CHECK(runs == decltype(runs){{64, 3}, {32, 6}, {32, 1}, {32, 1}});
}

TEST_CASE("a cached load asks only for the sectors that no earlier one has brought") {
  LineFilter filter;
  Request first{0x7F00'0000'1000, 64};
  CHECK(filter.pass(first));
  Request again{0x7F00'0000'1020, 32};
  CHECK_FALSE(filter.pass(again));
  Request wider{0x7F00'0000'1000, 128};
  REQUIRE(filter.pass(wider));
  CHECK(wider.address == 0x7F00'0000'1040);
  CHECK(wider.bytes == 64);
  filter.clear();
  CHECK(filter.pass(again));
}

}  // namespace uvasim::simt
