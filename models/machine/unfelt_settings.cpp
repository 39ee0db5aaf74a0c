// A setting acts through one part of a model. It cannot be felt if that part is switched off, or if
// its statistics never counted. A setting that no part here claims is taken to be felt, as are
// those that decide what fits or where it lies. tests/models/machine changes all that are named.

#include "models/machine/unfelt_settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/lookup.hpp"

namespace uvasim {
namespace {

using Run = const RunEvidence&;
using Words = std::vector<std::string_view>;

struct Part {
  Words owners;  // types of nodes, "link" or "driver"
  Words keys;    // how its settings' keys start
  bool (*is_unused)(Run);
  std::string_view reason;
};

const Words device_types{"gpu", "fpga", "external"};
const Words walker_keys{"walk", "coalesced_pages", "tlb_prefetch."};
const Words wire_keys{"link.gen", "link.lanes", "link.latency", "link.ack_interval",
                      "link.request_interval"};
const Words dram_keys{"memory.bandwidth", "memory.efficiency", "memory.write_efficiency",
                      "memory.latency",   "memory.channels",   "memory.banks",
                      "memory.row_size",  "memory.burst_size", "memory.activate_interval",
                      "memory.refresh_"};
const Words sm_timing_keys{"sm.warp_policy",     "sm.integer",        "sm.fp",
                           "sm.tensor.",         "sm.special_",       "sm.predicate_latency",
                           "sm.constant_",       "sm.branch_latency", "sm.shared_latency",
                           "sm.conflict_",       "sm.retry_latency",  "sm.shuffle_latency",
                           "sm.memory_interval", "sm.l1_lookups",     "sm.address_passes",
                           "sm.port_",           "sm.store_buffer."};
/// What a program can ask for, or a launch be refused for, though no kernel runs.
const Words gpu_properties{
    "sms",           "compute_capability", "clock",           "watchdog",
    "sm.max_",       "sm.register",        "sm.shared_",      "sm.schedulers",
    "l2_cache.size", "memory.bandwidth",   "memory.channels", "copy_engines.count"};

bool translates(Run run) {
  return !run.is("iommu.mode", "disabled") && !run.is("iommu.mode", "passthrough");
}

Words operator+(Words first, const Words& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// The first that applies gives the reason.
// clang-format off
const std::vector<Part> model_parts{
  // A DMA engine cuts even its work in its own memory to the packets of its link to the host.
  {device_types + Words{"memory", "switch"}, wire_keys,
   [](Run run) { return run.is_idle({".link."}); }, "nothing crosses that PCIe link"},
  {device_types + Words{"memory"}, {"link."},
   [](Run run) {
     return run.is_idle({".link."}) && (run.is_idle({".dma_bytes"}) || run.is_on_coherent_link());
   }, "nothing crosses that PCIe link"},
  {{"socket"}, {"link."},
   [](Run run) { return run.is_idle({".link."}); }, "nothing crosses that link"},
  {{"switch"}, {"latency", "acs_redirect", "direct_translated"},
   [](Run run) { return run.is_idle_below(".link."); }, "nothing crosses that switch"},
  {{"switch"}, {"link."},
   [](Run run) { return run.is_idle_below(".link.") && run.is_idle_below(".dma_bytes"); },
   "nothing crosses that PCIe link"},
  {{"switch", "memory"}, {"link.tags", "link.max_read_request"},
   [](Run) { return true; }, "only a device's own link has requests to limit"},
  {{"link"}, {"bandwidth", "latency"},
   [](Run run) { return run.is_idle({"."}); }, "nothing crosses that link"},
  {{"link"}, {"tags"},
   [](Run run) { return run.is_idle({"."}) && !run.joins_cpu(); }, "nothing crosses that link"},
  {{"root_complex"}, {"peer_read_bandwidth"},
   [](Run run) { return !run.has_peers(); }, "there is only one device"},

  {device_types + Words{"memory"}, {"clock"},
   [](Run run) { return run.is_idle({"."}); }, "that device does nothing"},
  {{"cpu", "gpu", "fpga", "memory", "socket"}, dram_keys,
   [](Run run) { return run.is_idle({".memory."}); }, "no access reaches that DRAM"},
  {device_types, {"ats", "atc."},
   [](Run run) { return !translates(run); }, "the IOMMU does not translate"},
  {device_types, {"ats"},
   [](Run run) { return run.is_on_coherent_link(); }, "a coherent link implies it"},
  {device_types, {"atc."},
   [](Run run) { return run.is_idle({".atc."}); }, "that device looks nothing up by ATS"},
  {device_types, {"atc.walkers", "atc.walk_cache.", "atc.walk_scheduling", "atc.walk_merging"},
   [](Run run) { return run.is(".atc.walk_in", "iommu"); }, "the IOMMU walks for that device"},
  {{"gpu", "fpga"}, {"cache."},
   [](Run run) { return !run.is_on_coherent_link(); }, "that device has no coherent link"},
  {{"gpu", "fpga"}, {"cache.ways", "cache.latency"},
   [](Run run) { return run.is_idle({".cache."}); }, "that cache is not used"},

  {{"gpu"}, {"sms", "sm.", "watchdog", "launch.", "l1_cache.", "l1_tlb.", "remote."},
   [](Run run) { return run.is_idle({".kernels"}); }, "that GPU runs no kernel"},
  {{"gpu"}, sm_timing_keys,
   [](Run run) { return run.is_functional; }, "a functional run times no instruction"},
  {{"gpu"}, {"l2_cache."},
   [](Run run) { return run.is_idle({".l2_cache.", ".kernels", ".page_walks"}); },
   "that cache is not used"},
  {{"gpu"}, {"l2_cache.atomic_"},
   [](Run run) { return run.is_idle({".l2_cache.atomics"}); }, "no atomic reaches that cache"},
  {{"gpu"}, walker_keys + Words{"l2_tlb.", "page_table.format", "page_table.levels",
                                "page_table.buckets"},
   [](Run run) { return run.is_idle({".l2_tlb.", ".page_walks"}); }, "that GPU translates nothing"},
  {{"gpu"}, {"copy_engines."},
   [](Run run) { return run.is_idle({".dma_bytes"}); }, "that GPU copies nothing"},
  {{"fpga"}, {"dma."},
   [](Run run) { return run.is_idle({".dma_bytes", ".doorbells", ".link."}); },
   "that FPGA moves nothing"},
  {{"fpga"}, {"stage."},
   [](Run run) { return run.is_idle({".stage."}); }, "no copy passes that stage"},

  {{"cpu"}, walker_keys + Words{"access_width", "outstanding_misses", "handover_latency", "l1_",
                                "l2_", "overlapped_walks"},
   [](Run run) { return run.is_idle({".l1_", ".page_walks"}); },
   "the CPU's cores access no memory"},
  {{"cpu"}, {"issue_width"},
   [](Run run) { return run.is_idle({"trace."}); }, "no trace is replayed"},
  {{"cpu"}, {"l3_cache.atomic_"},
   [](Run run) { return run.is_idle({".l3_cache.atomics"}); }, "no atomic reaches that cache"},
  {{"cpu", "gpu", "iommu"}, {"tlb_prefetch.degree"},
   [](Run run) { return run.is(".tlb_prefetch.policy", "none"); }, "tlb_prefetch.policy is none"},
  {{"cpu", "gpu", "iommu"}, {"page_table.buckets"},
   [](Run run) { return run.is(".page_table.format", "radix"); }, "that table is not hashed"},

  {{"iommu"}, {"clock", "context_latency", "queue_entries", "reorders_reads"},
   [](Run run) { return run.is(".mode", "disabled"); }, "the IOMMU is disabled"},
  {{"iommu"}, walker_keys + Words{"iotlb.", "nested.", "invalidation"},
   [](Run run) { return !translates(run); }, "the IOMMU does not translate"},
  {{"iommu"}, walker_keys + Words{"iotlb.", "nested.tlb.", "nested.walk_cache."},
   [](Run run) { return run.is_idle({".iotlb.", ".page_walks", ".ats_requests", "*.atc."}); },
   "nothing is translated in the IOMMU"},
  {{"iommu"}, {"nested."},
   [](Run run) { return !run.is(".mode", "nested"); }, "the IOMMU's mode is not nested"},
  {{"iommu"}, {"device_cache.", "pasid_cache."},
   [](Run run) { return run.is(".mode", "disabled"); }, "the IOMMU is disabled"},
  {{"iommu"}, {"invalidation_"},
   [](Run run) { return run.is_idle({"driver.invalidations"}); }, "nothing is invalidated"},

  {{"driver"}, {"prefetcher"},
   [](Run run) { return !run.had_managed_memory && run.is_idle({"*.page_requests"}); },
   "there is no managed memory"},
  {{"driver"}, {"prefetch_", "eviction", "placement", "access_counters.", "fault.", "thrashing."},
   [](Run run) { return !run.had_managed_memory; }, "there is no managed memory"},
  {{"driver"}, {"eviction"},
   [](Run run) { return run.is_idle({".evicted_bytes"}); }, "nothing is evicted"},
  {{"driver"}, {"fault.batch_size", "fault.fetch_time", "fault.replay_time"},
   [](Run run) { return run.is_idle({"*.page_faults", ".fault.batches", ".access_counters."}); },
   "no GPU faults"},
  {{"driver"}, {"access_counters.threshold"},
   [](Run run) { return run.is(".access_counters.enabled", "false"); },
   "the access counters are off"},
  {{"driver"}, {"thrashing.threshold", "thrashing.lapse", "thrashing.throttle_time",
                "thrashing.pin_"},
   [](Run run) { return run.is(".thrashing.enabled", "false"); }, "thrashing.enabled is false"},
  {{"driver"}, {"flush."},
   [](Run run) { return !translates(run) || run.is("iommu.invalidation", "strict"); },
   "no invalidation is lazy"},
  {{"driver"}, {"dma."},
   [](Run run) { return run.is_idle({".dma.mappings"}); }, "nothing is mapped by the DMA API"},
  {{"driver"}, {"staging."},
   [](Run run) { return run.is_idle({".staged_bytes", ".bounced_bytes"}); }, "no copy is staged"},
  {{"driver"}, {"fragmentation.run"},
   [](Run run) { return run.is(".fragmentation.share", "0"); }, "fragmentation.share is 0"},
  {{"driver"}, {"interrupt_time"},
   [](Run run) { return run.is_idle({"*.doorbells", "*.interrupts"}); }, "no card interrupts"},
  {{"driver"}, {"page_request_"},
   [](Run run) { return run.is_idle({"*.page_requests"}); }, "no device asks for a page"},
  {{"driver"}, {"peer_copies", "rdma_pin_time"},
   [](Run run) { return !run.has_peers(); }, "there is only one device"},
};
// clang-format on

bool starts_with_any(std::string_view key, const Words& starts) {
  return std::ranges::any_of(starts,
                             [key](std::string_view start) { return key.starts_with(start); });
}

/// Empty if the run may feel it.
std::string_view why_unfelt(RunEvidence& run, std::string_view path) {
  run.owner = path.substr(0, path.find('.'));
  const std::string_view key = path.substr(run.owner.size() + 1);
  const std::string_view kind = run.kind_of_owner();
  const bool adds_statistics = key.ends_with("miss_curve") || key == "atc.walk_in";
  const bool may_be_asked =
      run.may_ask_gpus && kind == "gpu" && starts_with_any(key, gpu_properties);
  if (adds_statistics || may_be_asked) return "";
  const Part* unused = first_that(model_parts, [&](const Part& part) {
    return is_among(kind, part.owners) && starts_with_any(key, part.keys) && part.is_unused(run);
  });
  return unused != nullptr ? unused->reason : "";
}

}  // namespace

void note_unfelt_settings(const scenario::Scenario& scenario, const Statistics& statistics,
                          bool had_managed_memory, Result& result) {
  // After a fault, a part may be idle only because its turn never came.
  if (!result.faults.empty()) return;
  if (scenario.platform.by_user.empty() && scenario.unused_params.empty()) return;
  for (const std::string& path : scenario.unused_params) {
    result.unfelt.push_back({path, "nothing in the scenario uses it"});
  }
  RunEvidence run(scenario, result, statistics, had_managed_memory);
  const auto is_felt = [&](const std::string& path) { return why_unfelt(run, path).empty(); };
  for (const scenario::UserSetting& given : scenario.platform.by_user) {
    if (std::ranges::any_of(given.targets, is_felt)) continue;
    std::string reason(why_unfelt(run, given.targets.front()));
    if (given.targets.front() != given.path) {
      reason = fmt::format("{}: {}", fmt::join(given.targets, ", "), reason);
    }
    result.unfelt.push_back({given.path, std::move(reason)});
  }
  if (result.unfelt.empty()) return;
  result.notes.push_back(describe_unfelt("This run cannot feel", result.unfelt));
}

}  // namespace uvasim
