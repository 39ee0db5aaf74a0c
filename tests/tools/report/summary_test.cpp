#include "tools/analysis/report/summary.hpp"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <sstream>

#include "tests/tools/report/sample_result.hpp"
#include "tools/analysis/report/digest.hpp"
#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::report {
namespace {

using Catch::Contains;

TEST_CASE("the summary of a small run") {
  CHECK(format_summary(sample_result()) == R"(Vector add on h100-pcie5, design uva
ok, 400 us simulated, 1 expectation held

Steps                            bytes   start    time       rate
  copy    a to gpu0 (implicit)   3 MiB    0 ns  300 us  10.5 GB/s
  launch  2 x add: vadd on gpu0         300 us  100 us

Where the time went
  copies to devices  300 us  75.0%  #######################
  kernels            100 us  25.0%  ########

Links                            down   busy   up  busy
  gpu0  PCIe gen 5 x16 to root  3 MiB  50.0%  0 B    0%

Hit rates
  gpu0    l2_tlb 75.0%

The link to gpu0 sets the pace.
)");
}

TEST_CASE("events that take no time take no line") {
  Result result = sample_result();
  result.steps.push_back({.op = "record", .detail = "uploaded", .start = 5us, .end = 5us});
  result.steps.push_back({.op = "wait", .detail = "computed", .start = 5us, .end = 9us});
  CHECK_THAT(format_summary(result), !Contains("uploaded") && Contains("computed"));
}

TEST_CASE("a functional run shows no times") {
  Result result = sample_result();
  result.functional = true;
  CHECK_THAT(format_summary(result), Contains("functional run") && Contains("2 x add") &&
                                         !Contains(" us") && !Contains("busy") &&
                                         !Contains("pace"));
}

TEST_CASE("the summary of any run fits one screen, and keeps the longest step") {
  const std::string noise = "\x1b[2J\r\n\xff" + std::string(200, 'x');
  Result result = sample_result();
  result.name = result.platform = result.design = result.bottleneck = noise + noise;
  for (int i = 0; i < 100; ++i) {
    const std::string name = fmt::format("n{}{}", i, noise);
    result.steps.push_back(
        {name, 0, "copy", noise, 0, false, 0, {}, 1us, i == 57 ? 1s : 2us, 12345});
    result.breakdown.push_back({Activity::copy_within_device, 1us});
    result.links.push_back({name, noise, 12345, 12345, 1us, 1us});
    result.stats.push_back({fmt::format("{}.{}.hits", name, noise), Counter{1}});
    result.notes.push_back(noise);
  }
  const std::string summary = format_summary(result);
  CAPTURE(summary);
  CHECK_THAT(summary, Contains("  n57") && Contains("93 other steps"));
  std::istringstream lines(summary);
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    CHECK(width_of(line) <= 80);
    CHECK(printable(line) == line);
  }
  CHECK(count <= 40);
}

TEST_CASE("hit rates count merged misses, and skip idle parts and devices' shares") {
  const std::vector<Statistic> stats{
      {"cpu.l1_tlb.hits", Counter{0}},       {"cpu.l1_tlb.misses", Counter{0}},
      {"iommu.iotlb.gpu0.hits", Counter{5}}, {"iommu.iotlb.hits", Counter{5}},
      {"iommu.iotlb.merged", Counter{3}},    {"iommu.iotlb.misses", Counter{2}},
      {"iommu.page_walks", Counter{2}}};
  const std::vector<HitRate> rates = hit_rates(stats);
  REQUIRE(rates.size() == 1);
  CHECK(rates[0].owner == "iommu");
  CHECK(rates[0].part == "iotlb");
  CHECK(rates[0].hits == 5);
  CHECK(rates[0].lookups == 10);
}

TEST_CASE("problems are told in full") {
  Result result = sample_result();
  CHECK(format_problems(result).empty());
  const auto file = std::make_shared<const SourceFile>(SourceFile{"case.yaml", ""});
  result.mismatches = {{"verify", "c[3] is 1, not 2", {file, 7, 5}}};
  result.faults = {{FaultKind::trap, "gpu0", std::nullopt, "thread \x1b 5\n  trap;", "add"}};
  CHECK(format_problems(result) ==
        "case.yaml:7:5: mismatch in step 'verify': c[3] is 1, not 2\n"
        "fault: trap on gpu0 in step 'add': thread ? 5\n  trap;\n");
}

}  // namespace
}  // namespace uvasim::report
