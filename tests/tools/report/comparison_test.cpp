#include "tools/analysis/report/comparison.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/tools/report/sample_result.hpp"
#include "tools/analysis/report/json.hpp"
#include "tools/analysis/report/ranking.hpp"
#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::report {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using enum Activity;

std::string verdict_of(const Comparison& comparison) {
  return fmt::format("{}", fmt::join(explain_verdict(comparison), " "));
}

ComparedDesign compared(const std::string& name, const Result& result) {
  std::ostringstream out;
  write_json(out, result);
  return design_with_result(name, out.str());
}

Result spending(std::vector<TimeShare> breakdown, std::uint64_t link_bytes,
                std::vector<Statistic> stats = {}) {
  Result result{.breakdown = std::move(breakdown),
                .links = {{"gpu0", "", link_bytes / 2, link_bytes / 2}, {"gpu1"}},
                .stats = std::move(stats)};
  for (const TimeShare& share : result.breakdown) result.time += share.time;
  return result;
}

Comparison sample_comparison() {
  const Result copied = spending(
      {{copy_to_device, 700us, {{Limit::link, {"gpu0"}, "gpu0's link", 600us}}}, {kernel, 100us}},
      8 * MiB, {{"driver.staged_bytes", Counter{8 * MiB}}, {"gpu0.translating_ns", 1000.0}});
  const Result mapped = spending({{kernel, 400us}}, MiB,
                                 {{"driver.pinned_bytes", Counter{8 * MiB}},
                                  {"gpu0.atc.translating_ns", 500.0},
                                  {"iommu.translating_ns", 2500.0}});
  Result managed = spending({{kernel, 400us}, {faults, 200us}}, MiB,
                            {{"cpu.page_faults", Counter{2}}, {"gpu0.page_faults", Counter{30}}});
  managed.assumed = {"page-faults"};
  Result broken = spending({{kernel, 1us}}, 64);
  broken.status = Status::fault;
  broken.faults = {{FaultKind::illegal_address, "gpu0", 0, "0x0 is not mapped\n  ld.u64", "walk"}};
  return {.name = "Gather",
          .platform = "classroom",
          .default_design = "uva",
          .designs = {compared("separate", broken), compared("uva", copied),
                      compared("zero-copy", mapped), compared("managed", managed),
                      design_without_result("svm", Obstacle::crash, "Aborted")}};
}

TEST_CASE("the table of a small comparison") {
  CHECK(format_comparison(sample_comparison()) == R"(Gather on classroom

Design         time  vs best  translating*  page faults  pinned
  separate   fault: illegal_address on gpu0 in step 'walk'
             0x0 is not mapped
  uva        800 us    2.00x          1 us            -       -
  zero-copy  400 us    1.00x        2.5 us            -   8 MiB
  managed    600 us    1.50x          0 ns           32       -
             assumes page-faults, which the real hardware lacked
  svm        the simulation did not finish
             Aborted
  * how long some access waited, at the MMU where that was longest

Bytes moved  gpu0 link  staged
  uva            8 MiB   8 MiB
  zero-copy      1 MiB       -
  managed        1 MiB       -

zero-copy wins, in 400 us. The runner-up, managed, takes 1.50x as long: it
spends 200 us more on page faults, with 32 page faults. The default, uva, takes
2.00x as long: it spends 700 us more on copies to devices (mostly for gpu0's
link), but 300 us less on kernels, with 8 MiB over the gpu0 link (against 1
MiB). svm cannot be judged, since the simulation did not finish.
)");
}

TEST_CASE("the explanation follows the figures") {
  Comparison comparison = sample_comparison();
  ComparedDesign& uva = comparison.designs[1];
  ComparedDesign& managed = comparison.designs[3];
  SECTION("a winner that assumes too much has an honest rival named") {
    managed.time = 200us;
    CHECK_THAT(verdict_of(comparison), StartsWith("managed wins") &&
                                           Contains("But managed assumes page-faults") &&
                                           Contains("could run is zero-copy, in 400 us"));
  }
  SECTION("a tie goes to the design that assumes nothing") {
    managed.time = 400us;
    std::swap(comparison.designs[0], managed);
    CHECK_THAT(
        verdict_of(comparison),
        StartsWith(
            "zero-copy wins, in 400 us, level with managed. The default and runner-up, uva,"));
  }
  SECTION("a count is evidence only if it bears on the loss") {
    managed.breakdown = {{kernel, 600us}};
    CHECK_THAT(verdict_of(comparison), !Contains("page faults") && !Contains("staged"));
  }
  SECTION("a wrong answer does not win") {
    uva.time = 1us;
    uva.status = "mismatch";
    CHECK_THAT(verdict_of(comparison), StartsWith("zero-copy wins") && !Contains("uva"));
  }
  SECTION("there may be no rival, or no winner") {
    comparison.designs.resize(2);
    CHECK_THAT(verdict_of(comparison), Contains("no rival"));
    comparison.designs.resize(1);
    CHECK_THAT(format_comparison(comparison), Contains("right under none"));
  }
  SECTION("a functional run has no times") {
    comparison.functional = true;
    CHECK_THAT(format_comparison(comparison), Contains("No design wins") && !Contains(" us"));
  }
}

TEST_CASE("a comparison with many links and any text fits the screen's width") {
  const std::string noise = "\x1b[2J\r\xff" + std::string(200, 'x');
  Comparison comparison = sample_comparison();
  comparison.name = comparison.platform = noise;
  for (ComparedDesign& design : comparison.designs) {
    design.name += noise;
    design.problem = noise;
    design.assumed = {noise};
    for (int i = 0; i < 20; ++i) design.link_bytes[fmt::format("nvlink0.gpu{}", i)] = MiB;
  }
  const std::string table = format_comparison(comparison);
  CAPTURE(table);
  CHECK_THAT(table, Contains("18 others") && Contains("18 MiB") && Contains("staged"));
  std::istringstream lines(table);
  for (std::string line; std::getline(lines, line);) {
    CHECK(width_of(line) <= 80);
    CHECK(printable(line) == line);
  }
}

TEST_CASE("a comparison's JSON holds each result whole, or why there is none") {
  const Comparison comparison{
      .designs = {compared("uva", sample_result()),
                  design_without_result("s\"vm", Obstacle::crash, "Aborted")}};
  std::ostringstream out;
  write_comparison_json(out, comparison);
  const auto document = nlohmann::json::parse(out.str());
  CHECK(document.at("version") == 1);
  CHECK(document.at("designs").at("uva") == nlohmann::json::parse(comparison.designs[0].json));
  CHECK(document.at("designs").at("s\"vm").at("status") == "error");
  CHECK(document.at("designs").at("s\"vm").at("error") == "Aborted");
}

TEST_CASE("a program that failed, or a run that says nothing of its design, cannot win") {
  Result failed = spending({{kernel, 1us}}, 0);
  Result unjudged = failed;
  failed.program_status = 3;
  unjudged.inconclusive = "a profile has no addresses";
  const Result slow = spending({{delay, 4us}}, 0, {{"trace.host_ns", 3000.0}});
  const Comparison comparison{
      .designs = {compared("a", failed), compared("b", unjudged), compared("c", slow)}};
  REQUIRE(ranking(comparison).size() == 1);
  CHECK(ranking(comparison).front().design->name == "c");
  CHECK(comparison.designs[0].verdict == "the program failed, with status 3");
  CHECK_THAT(verdict_of(comparison),
             Contains("3 us (75.0%) is the host's own") && Contains("b cannot be judged"));
}

/// Each is a name, a one-shot time and a steady one.
Comparison of_lifetimes(const std::vector<std::tuple<std::string, Time, Time>>& designs) {
  Comparison comparison{.lifetimes = Lifetimes::both};
  for (const auto& [name, one_shot, steady] : designs) {
    comparison.designs.push_back(compared(name, spending({{kernel, steady}}, 0)));
    comparison.one_shots.push_back(
        compared(name, spending({{kernel, steady}, {driver_call, one_shot - steady}}, 0)));
  }
  return comparison;
}

nlohmann::json json_of(const Comparison& comparison) {
  std::ostringstream out;
  write_comparison_json(out, comparison);
  return nlohmann::json::parse(out.str());
}

TEST_CASE("both lifetimes' winners are named, and the rounds from which the answer changes") {
  Comparison comparison = of_lifetimes(
      {{"a", 100us, 100us}, {"b", 200us, 50us}, {"c", 1000us, 10us}, {"d", 900us, 60us}});
  // After three rounds a and b are level, and after 21 b and c.
  CHECK_THAT(format_comparison(comparison), Contains("steady  vs best  one-shot  vs best"));
  CHECK_THAT(verdict_of(comparison),
             StartsWith("Steady, c wins, in 10 us.") &&
                 Contains("In one shot, a wins, in 100 us.") &&
                 Contains("c, takes 10.0x as long: it spends 990 us more on driver calls") &&
                 Contains("b is ahead from 4 rounds on and c from 22."));
  CHECK(json_of(comparison).at("/designs/b/one_shot_ns"_json_pointer) == 200'000);
  CHECK(json_of(comparison).at("/leads/2/from_rounds"_json_pointer) == 22);

  SECTION("the one-shot time can rank them") {
    comparison.metric = one_shot_metric;
    CHECK(json_of(comparison).at("ranking") == nlohmann::json{"a", "b", "d", "c"});
    CHECK_THAT(verdict_of(comparison), StartsWith("In one shot, a wins") && Contains("Steady, c"));
  }
  SECTION("a design may have only a steady time") {
    comparison.one_shots[0] = design_without_result("a", Obstacle::host_memory, "");
    CHECK(json_of(comparison).at("/designs/a/one_shot_ns"_json_pointer).is_null());
    CHECK_THAT(verdict_of(comparison),
               Contains("In one shot, b wins") && Contains("no one-shot time for a"));
  }
}

TEST_CASE("one design may lead for any number of rounds") {
  const Comparison comparison = of_lifetimes({{"a", 300us, 100us}, {"b", 200us, 50us}});
  CHECK_THAT(verdict_of(comparison), Contains("any number of rounds, no design is ahead of b"));
}

TEST_CASE("a latency that was never measured does not win with zero") {
  const auto timed = [](Counter count, double median) {
    return spending({{period, 1ms}}, 0, {{"latency.f.count", count}, {"latency.f.p50_ns", median}});
  };
  const Comparison comparison{.metric = "latency.f.p50_ns",
                              .designs = {compared("a", timed(0, 0)), compared("b", timed(3, 900)),
                                          compared("c", timed(3, 300))}};
  CHECK(json_of(comparison).at("ranking") == nlohmann::json{"c", "b"});
  CHECK_THAT(verdict_of(comparison), StartsWith("By latency.f.p50_ns, c wins, with 300 ns.") &&
                                         Contains("a cannot be judged"));
}

}  // namespace
}  // namespace uvasim::report
