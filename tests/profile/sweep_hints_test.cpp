#include <catch2/catch.hpp>

#include "tools/analysis/report/hints/hints.hpp"

namespace uvasim::report {
namespace {

TEST_CASE("A sweep's hints compare points that differ in one axis, and only those that ended ok") {
  const auto point = [](const char* gen, const char* seed, double time, const char* status = "ok") {
    return sweep::Table::Row{.values = {{gen}, {seed}}, .status = status, .measured = {time}};
  };
  const std::vector<Hint> hints =
      hints_for(sweep::Table{.axes = {{"gen"}, {"seed"}},
                             .measures = {"time_ns"},
                             .rows = {point("3", "1", 4000), point("3", "2", 4010),
                                      point("5", "1", 1000), point("5", "2", 1, "fault")}});
  REQUIRE(hints.size() == 3);
  CHECK(hints[0].title == "The fastest point takes 1 us, with gen = 5 and seed = 1");
  CHECK(hints[1].title == "gen changes the time by up to 4.00 times");
  CHECK(hints[2].title == "seed hardly matters");
}

TEST_CASE("A sweep's hints leave out an inconclusive point") {
  sweep::Table table{.axes = {{"design"}},
                     .measures = {"time_ns"},
                     .rows = {{.values = {{"uva"}}, .status = "ok", .measured = {4000}},
                              {.values = {{"managed"}}, .status = "ok", .measured = {1000}}}};
  CHECK(!hints_for(table).empty());
  table.rows.back().cause = "a profile has no addresses";
  CHECK(hints_for(table).empty());
}

}  // namespace
}  // namespace uvasim::report
