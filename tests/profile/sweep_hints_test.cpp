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

TEST_CASE("A sweep's hint tells the whole of an axis from one step of it") {
  sweep::Table table{.axes = {{"gen"}}, .measures = {"time_ns"}};
  for (const auto& [gen, time] : {std::pair("3", 2500.0), {"4", 1020.0}, {"5", 1000.0}})
    table.rows.push_back({.values = {{gen}}, .status = "ok", .measured = {time}});
  const Hint hint = hints_for(table).at(1);
  CHECK(hint.title == "gen changes the time by up to 2.50 times");
  CHECK_THAT(hint.text, Catch::EndsWith("as little as 2%."));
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
