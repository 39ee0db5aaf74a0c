#include "tools/analysis/report/html/page.hpp"

#include <catch2/catch.hpp>
#include <sstream>

namespace uvasim::report {
namespace {

TEST_CASE("a page says why a design has no figures, and ends where there is no more to say") {
  const Comparison comparison{.designs = {design_without_result("a", Obstacle::crash, "signal 9"),
                                          design_without_result("b", Obstacle::contradiction, "")}};
  std::ostringstream page;
  write_html(page, comparison);
  CHECK(page.str().find(R"("the simulation did not finish: signal 9")") != std::string::npos);
  CHECK(page.str().find(R"("contradicts the settings")") != std::string::npos);
}

}  // namespace
}  // namespace uvasim::report
