#include "tests/properties/tuning.hpp"

namespace uvasim::properties {
namespace {

struct Knob {
  const char* key;
  std::vector<const char*> values;
};

/// About half of the knobs keep their defaults.
Mapping turn(Dice& dice, std::initializer_list<Knob> knobs, Mapping settings = {}) {
  for (const Knob& knob : knobs) {
    if (dice.one_in(2)) settings.add(knob.key, dice.pick(knob.values));
  }
  return settings;
}

const std::vector<const char*> tiny_tlbs{
    "{entries: 1, ways: 0}", "{entries: 4, ways: 2}", "{entries: 8, ways: 0, replacement: random}",
    "{entries: 2, ways: 0, latency: 40 ns}", "{entries: 4, ways: 0, miss_curve: true}"};

Mapping tuned_walks(Dice& dice) {
  if (dice.one_in(2)) return {};
  return turn(dice, {{"page_table",
                      {"{levels: 2}", "{levels: 3}", "{levels: 5, promotion: true}",
                       "{promotion: true}", "{format: hashed}", "{format: hashed, buckets: 64}"}},
                     {"walk_scheduling", {"shortest", "most_waiters", "fair"}},
                     {"walk_merging", {"none", "line"}},
                     {"coalesced_pages", {"2", "8"}},
                     {"range_tlb.entries", {"1", "8"}},
                     {"tlb_prefetch", {"{policy: next_page}", "{policy: stride, degree: 4}"}}});
}

}  // namespace

Mapping tuned_cpu(Dice& dice) {
  return turn(dice,
              {{"page_size", {"4K", "16K", "64K", "2M"}},
               {"outstanding_misses", {"1", "64"}},
               {"l1_tlb", tiny_tlbs},
               {"l2_tlb", tiny_tlbs},
               {"l2_tlb.shared_by", {"2"}}},
              tuned_walks(dice))
      .add("l3_cache.size", "256K");
}

Mapping tuned_iommu(Dice& dice) {
  return turn(dice,
              {{"invalidation", {"lazy"}},
               {"iotlb", tiny_tlbs},
               {"walkers", {"1", "2"}},
               {"queue_entries", {"1", "4"}},
               {"invalidation_slots", {"4"}},
               {"device_cache.entries", {"1"}},
               {"pasid_cache.entries", {"1"}},
               {"walk_cache.entries", {"0", "1"}},
               {"iotlb.partition", {"by_device"}},
               {"nested.page_size", {"4K", "1G"}}},
              tuned_walks(dice));
}

Mapping tuned_gpu(Dice& dice) {
  return turn(dice,
              {{"l1_tlb", tiny_tlbs},
               {"l2_tlb", tiny_tlbs},
               {"atc", tiny_tlbs},
               {"walkers", {"1", "2"}},
               {"sm.accesses_in_flight", {"1", "8"}},
               {"sm.warp_policy", {"lrr"}},
               {"copy_engines.count", {"1", "2", "3"}},
               {"copy_engines.buffer", {"4K", "20000", "1M"}},
               {"l1_tlb.shared_by", {"2"}},
               {"atc.walk_in", {"device"}}},
              tuned_walks(dice))
      .add("sms", dice.between(1, 4))
      .add("l2_cache", "{size: 64K, slices: 2}")
      .add("watchdog", "5 s");
}

Mapping tuned_fpga(Dice& dice) {
  return turn(dice, {{"atc", tiny_tlbs},
                     {"atc.walk_in", {"device"}},
                     {"stage.bandwidth", {"500 MB/s"}},
                     {"dma.channels", {"1"}},
                     {"dma.queues", {"1", "2", "64"}},
                     {"dma.buffer", {"4K", "5000"}},
                     {"dma.descriptor_size", {"64", "1000", "4K"}},
                     {"dma.descriptor_batch", {"1", "3", "128"}}});
}

Mapping tuned_link(Dice& dice) {
  const int payload = dice.pick({128, 256, 512, 4096});
  return turn(dice, {{"gen", {"1", "2", "3", "4", "5", "6"}},
                     {"lanes", {"1", "4", "8", "32"}},
                     {"max_read_request", {"128", "1K", "4K"}},
                     {"tags", {"1", "3", "32"}},
                     {"relaxed_ordering", {"false"}},
                     {"credits.headers", {"1", "5", "64"}},
                     {"latency", {"0 ns", "10 ns", "2 us"}}})
      .add("max_payload", payload)
      .add("credits.data", payload * dice.pick({1, 3, 32, 256}));
}

Mapping tuned_direct_link(Dice& dice) {
  return turn(dice, {{"bandwidth", {"1 GB/s", "450 GB/s"}},
                     {"latency", {"0 ns", "3 us"}},
                     {"tags", {"1", "16"}}});
}

Mapping tuned_driver(Dice& dice) {
  return turn(dice, {{"driver.pinned_page_size", {"4K", "16K", "64K", "2M"}},
                     {"driver.staging.size", {"4K", "5000", "64K"}},
                     {"driver.staging.buffers", {"1", "3"}},
                     {"driver.queue_depth", {"1", "4", "64"}},
                     {"driver.launch_time", {"0 ns", "100 ns"}},
                     {"driver.call_time", {"0 ns", "100 ns"}},
                     {"driver.flush.entries", {"1", "3"}},
                     {"driver.flush.period", {"20 us"}},
                     {"driver.prefetcher", {"none", "sequential"}},
                     {"driver.eviction", {"fifo", "random"}},
                     {"driver.fault.batch_size", {"1", "7"}},
                     {"driver.fault.unmap_time", {"0 ns", "50 us"}},
                     {"driver.fault.block_time", {"0 ns", "3 us"}},
                     {"driver.fault.fetch_time", {"0 ns", "450 ns"}},
                     {"driver.fault.replay_time", {"0 ns", "5 us"}},
                     {"driver.access_counters.enabled", {"true"}},
                     {"driver.access_counters.threshold", {"1", "16"}},
                     {"driver.thrashing.enabled", {"true", "false"}},
                     {"driver.thrashing.threshold", {"1", "2"}},
                     {"driver.thrashing.throttle_time", {"20 us"}},
                     {"driver.thrashing.pin_threshold", {"0", "1"}},
                     {"driver.thrashing.pin_time", {"50 us", "1 ms"}},
                     {"driver.fragmentation.share", {"0.5", "1"}},
                     {"driver.fragmentation.run", {"32K"}},
                     {"sim.fidelity", {"fast", "exact"}},
                     {"sim.seed", {"2", "3"}}});
}

}  // namespace uvasim::properties
