#include "tools/analysis/report/json.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/tools/report/sample_result.hpp"

namespace uvasim::report {
namespace {

using nlohmann::json;

json json_of(const Result& result) {
  std::ostringstream out;
  write_json(out, result);
  return json::parse(out.str());
}

TEST_CASE("a result's JSON has steps, buffers and statistics") {
  const json document = json_of(sample_result());
  CHECK(document.at("version") == 1);
  CHECK(document.at("status") == "ok");
  CHECK(document.at("time_ns") == 400000);
  CHECK(document.at("faults") == json::array());
  CHECK(document.at("steps").at(0) == R"({"index": 0, "op": "copy", "start_ns": 0, "end_ns": 300000,
      "duration_ns": 300000, "bytes": 3145728, "detail": "a to gpu0", "implicit": true})"_json);
  CHECK(document.at("steps").at(2) == R"({"name": "add", "index": 1, "op": "launch", "bytes": 0,
      "start_ns": 340000, "end_ns": 400000, "duration_ns": 60000, "detail": "vadd on gpu0"})"_json);
  CHECK(document.at("/buffers/a/addresses/gpu0"_json_pointer) == "0x7f2000000000");
  CHECK(document.at("/links/gpu0/downstream_busy_ns"_json_pointer) == 200000);
  CHECK(document.at("stats").at("gpu0.l2_tlb.hits").is_number_integer());
  CHECK(document.at("stats").at("gpu0.stall_ns") == 1.5);
}

TEST_CASE("steps name their threads if there are several, and a result what it assumed") {
  Result result = sample_result();
  result.steps[1].thread = 2;
  result.assumed = {"ats"};
  const json document = json_of(result);
  CHECK(document.at("/steps/0/thread"_json_pointer) == 0);
  CHECK(document.at("/steps/1/thread"_json_pointer) == 2);
  CHECK(document.at("assumed") == json{"ats"});
}

TEST_CASE("settings are numbers in base units, and cycles are text") {
  Result result;
  result.config = {{"ats", SettingKind::flag, true},
                   {"size", SettingKind::size, 50 * MiB},
                   {"watchdog", SettingKind::time, Time{2ms}},
                   {"clock", SettingKind::frequency, Frequency{1.98e9}},
                   {"rate", SettingKind::bandwidth, Bandwidth{25e9}},
                   {"hit", SettingKind::latency, Latency::of_cycles(33)},
                   {"miss", SettingKind::latency, Latency::of(Time{1500})},
                   {"mode", SettingKind::choice, std::string("translate")}};
  CHECK(json_of(result).at("config") == R"({"ats": true, "size": 52428800, "watchdog": 2000000,
      "clock": 1980000000, "rate": 25000000000, "hit": "33 cycles", "miss": 1.5,
      "mode": "translate"})"_json);
}

TEST_CASE("a fault's address is hexadecimal text, or null") {
  Result result{.status = Status::fault};
  result.faults = {{FaultKind::illegal_address, "gpu0", 0xfff0000000000001, "outside", "add"},
                   {FaultKind::deadlock, "gpu0", std::nullopt, "stuck", ""}};
  const json faults = json_of(result).at("faults");
  CHECK(faults.at(0) == R"({"kind": "illegal_address", "device": "gpu0", "step": "add",
      "address": "0xfff0000000000001", "message": "outside"})"_json);
  CHECK(faults.at(1).at("address").is_null());
}

TEST_CASE("sections and findings are in the JSON") {
  Result result{.findings = {{"race", "two stores", 3}}};
  result.sections = {{"Trace", {view::Paragraph{"words"}, view::Table{{{"n", true}}, {{{"1"}}}}}}};
  const json document = json_of(result);
  CHECK(document.at("findings").at(0).at("count") == 3);
  CHECK(document.at("sections") == R"([{"title": "Trace", "blocks": [
      {"kind": "paragraph", "text": "words"},
      {"kind": "table", "columns": [{"heading": "n", "number": true}],
       "rows": [{"cells": ["1"], "marked": false}]}]}])"_json);
}

TEST_CASE("any text makes valid JSON") {
  Result result{.name = "\"q\"\n\x1b[2J \xff é"};
  result.buffers = {{"\xc3"}};
  const json document = json_of(result);
  CHECK(document.at("name") == "\"q\"\n\x1b[2J \uFFFD é");
  CHECK(document.at("buffers").contains("\uFFFD"));
}

}  // namespace
}  // namespace uvasim::report
