#include <catch2/catch.hpp>
#include <sstream>

#include "tools/analysis/sweep/table_builder.hpp"
#include "tools/analysis/sweep/table_formats.hpp"

namespace uvasim::sweep {
namespace {

std::string csv_of(const Table& table) {
  std::ostringstream out;
  write_csv(out, table);
  return out.str();
}

/// The cell that holds `text`, with the byte-order mark if the file has one.
std::string cell_for(const std::string& text, std::optional<double> number = {}) {
  std::string csv = csv_of({.axes = {{"x"}}, .rows = {{.values = {{text, number}}}}});
  const std::string_view headings = "x,status,cause,result\n";
  csv.erase(csv.find(headings), headings.size());
  return csv.substr(0, csv.rfind(",,,\n"));
}

}  // namespace

TEST_CASE("Every point has every column, in the documented order") {
  TableBuilder builder("", {{"n"}, {"size", "bytes"}});
  builder.add({{"1", 1}, {"4KiB", 4096}}, {.status = "timeout", .cause = "slow"}, "1.json");
  builder.add({{"2", 2}, {"8KiB", 8192}}, {.status = "ok", .time_ns = 0.5, .stats = {{"z", 1e15}}},
              "2.json");
  builder.add({{"3", 3}, {"8KiB", 8192}},
              {.status = "ok",
               .time_ns = 7,
               .steps = {{"sync", false, 1, 1}, {"go", true, 2, 300, 64}},
               .stats = {{"a", 0}}},
              "3.json");
  const std::string csv = csv_of(std::move(builder).finish());
  CHECK(csv ==
        "n,size,status,time_ns,steps.go.duration_ns,a,z,steps.go.count,steps.go.bytes,size_bytes,"
        "cause,result\n"
        "1,4KiB,timeout,,,,,,,4096,slow,1.json\n"
        "2,8KiB,ok,0.5,,,1000000000000000,,,8192,,2.json\n"
        "3,8KiB,ok,7,0.3,0,,2,64,8192,,3.json\n");
}

TEST_CASE("A point whose first value is empty is still JSON") {
  const Table table{.axes = {{"args.x"}},
                    .rows = {{.values = {{""}}, .status = "ok", .file = "1.json"}}};
  std::ostringstream out;
  write_table_json(out, table);
  CHECK_THAT(out.str(), Catch::Contains(R"({"status": "ok", "result": "1.json"})"));
}

TEST_CASE("Text stays text in a spreadsheet") {
  CHECK(cell_for("=1+1") == "'=1+1");
  CHECK(cell_for("+1") == "'+1");
  CHECK(cell_for("@SUM(A1)") == "'@SUM(A1)");
  CHECK(cell_for("-2+3", 1) == "'-2+3");
  CHECK(cell_for("  =1") == "  '=1");
  CHECK(cell_for("a;=1") == "\"a;'=1\"");
  CHECK(cell_for("a\n=1\t\r") == "a?=1??");
  CHECK(cell_for("say \"a,b\"") == "\"say \"\"a,b\"\"\"");
  CHECK(cell_for("-2.5", -2.5) == "-2.5");
  CHECK(cell_for("zero-copy") == "zero-copy");
  CHECK(cell_for("5µs") == "\uFEFF5µs");
}

}  // namespace uvasim::sweep
