#include "models/driver/terms/paging_settings.hpp"

#include "models/driver/policies/eviction_policy.hpp"
#include "models/driver/policies/prefetcher.hpp"

namespace uvasim::driver {

void FaultSettings::declare(SettingsDeclarer& declarer) {
  declarer.count("batch_size", batch_size, {1, 1 << 16}, "Most faults that are served together");
  declarer.time("interrupt_time", interrupt_time, "From a fault until an idle driver looks at it");
  declarer.time("fetch_time", fetch_time, "To read, sort and check each fault of a batch");
  declarer.time("block_time", block_time, "To work out what to do with a 2 MiB block");
  declarer.time("unmap_time", unmap_time, "To take pages from a processor and shoot down its TLBs");
  declarer.time("map_time", map_time, "To write the new entries of a block");
  declarer.time("replay_time", replay_time,
                "From a batch's end until its accesses are tried again");
}

void ThrashingSettings::declare(SettingsDeclarer& declarer) {
  declarer.flag("enabled", enabled, "Slow down, and then pin, pages that processors fight over");
  declarer.count("threshold", threshold, {1, 1 << 20}, "Changes of hands that count as thrashing");
  declarer.time("lapse", lapse, "A longer time between two of them starts the count again");
  declarer.time("throttle_time", throttle_time, "How long a thrashing page's holder then keeps it");
  declarer.count("pin_threshold", pin_threshold, {0, 1 << 20},
                 "Throttles after which the page stays on the host, mapped for all");
  declarer.time("pin_time", pin_time, "How long it stays so");
}

void PagingSettings::declare(SettingsDeclarer& declarer) {
  declarer.choice("prefetcher", prefetcher, Prefetchers::names(),
                  "Which managed pages come along with those that faulted");
  declarer.choice("eviction", eviction, EvictionPolicies::names(),
                  "Which managed block leaves a full GPU");
  declarer.flag("prefetch_on_launch", prefetch_on_launch,
                "Prefetch a kernel's managed buffers, whole, before each launch");
  declarer.flag("access_counters.enabled", access_counters,
                "Migrate a managed block that a GPU keeps using over the link");
  declarer.count("access_counters.threshold", access_threshold, {1, 1 << 30},
                 "Requests for its lines at which that happens");
  declarer.group("fault", fault);
  declarer.group("thrashing", thrashing);
}

}  // namespace uvasim::driver
