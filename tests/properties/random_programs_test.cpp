// Random programs on random machines. UVASIM_SEEDS=FIRST:COUNT chooses other seeds than the usual.
// A scenario is printed if it fails or is the only one; to run it by hand, save it beside
// kernels.ptx.

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <set>
#include <sstream>

#include "tests/properties/trial.hpp"
#include "tools/analysis/report/json.hpp"

namespace uvasim::properties {
namespace {

using Mechanisms = std::set<std::string>;

std::string complaints_of(const Result& result) {
  std::string text;
  for (const Fault& each : result.faults) {
    text +=
        fmt::format("{}: {} on {}: {}\n", each.step, name_of(each.kind), each.device, each.message);
  }
  for (const Mismatch& each : result.mismatches) text += each.step + ": " + each.message + "\n";
  return text;
}

std::string json_of(const Result& result) {
  std::ostringstream out;
  report::write_json(out, result);
  return out.str();
}

void note_mechanisms(const Trial& trial, const Result& result, Mechanisms& seen) {
  for (const Statistic& statistic : result.stats) {
    const Counter* count = std::get_if<Counter>(&statistic.value);
    if (count != nullptr && *count > 0) seen.insert(statistic.name);
  }
  for (const Fault& fault : result.expected_faults) seen.emplace(name_of(fault.kind));
  for (const std::string& way : trial.ledger.peer_ways()) seen.insert(way);
  if (trial.ledger.is_exact()) seen.insert("an exact ledger");
}

/// A line for each property that does not hold.
std::string judge(Trial& trial, bool twice, Mechanisms& seen) try {
  const Result result = trial.run();
  note_mechanisms(trial, result, seen);
  if (result.status != Status::ok) return complaints_of(result);
  if (result.expectations_held != trial.expectations) return "the run ended early\n";
  if (twice && json_of(trial.run()) != json_of(result)) return "a second run differs\n";
  return trial.ledger.audit(result);
} catch (const std::exception& error) {
  return error.what();
}

// Not through Catch, which would wrap the lines.
void print(std::uint64_t seed, const Trial& trial) {
  std::cout << "# seed " << seed << (trial.is_functional ? " --functional\n" : "\n") << trial.text
            << "...\n"
            << std::flush;
}

}  // namespace

TEST_CASE("random programs end, with the reference's memory and no byte lost on a link") {
  std::uint64_t first = 0;
  std::uint64_t count = 300;
  const char* chosen = std::getenv("UVASIM_SEEDS");
  if (chosen != nullptr) REQUIRE(std::sscanf(chosen, "%" SCNu64 ":%" SCNu64, &first, &count) == 2);

  Mechanisms seen;
  for (std::uint64_t seed = first; seed < first + count; ++seed) {
    CAPTURE(seed);
    Trial trial(seed);
    if (count == 1) print(seed, trial);
    const std::string findings = judge(trial, seed % 4 == 0, seen);
    if (findings.empty()) continue;
    if (count > 1) print(seed, trial);
    FAIL_CHECK(findings);
  }
  if (chosen != nullptr) return;

  for (const char* mechanism : {"driver.evicted_bytes",
                                "driver.migrated_bytes",
                                "driver.bounced_bytes",
                                "driver.staged_bytes",
                                "driver.invalidations",
                                "driver.thrashing.throttles",
                                "driver.thrashing.pins",
                                "driver.access_counters.notifications",
                                "iommu.page_requests",
                                "iommu.ats_requests",
                                "cpu.page_faults",
                                "gpu2.page_faults",
                                "cpu.l3_cache.atomics",
                                "fpga1.descriptors",

                                "cpu_gpu0.gpu0.upstream_bytes",
                                "cxl0.link.downstream_bytes",
                                "fpga0.stage.bytes",
                                "gpu0.cache.hits",
                                "gpu0.atc.walks.page_walks",
                                "iommu.prefetch_walks",
                                "cpu.range_tlb.hits",
                                "latency.rest.count",
                                "host_segfault",
                                "illegal_address",
                                "iommu_fault",
                                "invalid_copy",
                                "an exact ledger",
                                "peers in a switch",
                                "peers through the root",
                                "peers in a fabric"}) {
    CAPTURE(mechanism);
    CHECK(seen.contains(mechanism));
  }
}

}  // namespace uvasim::properties
