#include "models/driver/terms/paging_settings.hpp"

#include "models/driver/policies/eviction_policy.hpp"
#include "models/driver/policies/placement_policy.hpp"
#include "models/driver/policies/prefetcher.hpp"

namespace uvasim::driver {

void FaultSettings::declare(SettingsDeclarer& declarer) {
  declarer.count("batch_size", batch_size, {1, 1 << 16}, "Most faults that are served together");
  declarer.time("interrupt_time", interrupt_time, "From a fault until an idle driver looks at it");
  declarer.time("wake_time", wake_time, "What that takes more after a millisecond without faults");
  declarer.time("cpu_time", cpu_time, "What the driver adds to each of the CPU's faults");
  declarer.time("fetch_time", fetch_time, "To read, sort and check each fault of a batch");
  declarer.time("block_time", block_time, "To work out what to do with a 2 MiB block");
  declarer.time("unmap_time", unmap_time, "To take pages from a processor and shoot down its TLBs");
  declarer.time("map_time", map_time, "To write the new entries of a block");
  declarer.time("host_page_time", host_page_time,
                "What each page adds that enters the CPU's table or leaves it");
  declarer.time("evict_time", evict_time, "To evict a block, besides its move");
  declarer.time("replay_time", replay_time,
                "From a batch's end until its accesses are tried again");
}

void ThrashingSettings::declare(SettingsDeclarer& declarer) {
  declarer.flag("enabled", enabled, "Slow down, and then pin, pages that processors fight over");
  declarer.count("threshold", threshold, {1, 1 << 20}, "Changes of hands that count as thrashing");
  declarer.time("lapse", lapse, "A longer time between two of them starts the count again");
  declarer.time("throttle_time", throttle_time, "How long a thrashing page's holder then keeps it");
  declarer.count("pin_threshold", pin_threshold, {0, 1 << 20},
                 "Throttles after which the page stays where all can map it");
  declarer.time("pin_time", pin_time, "How long it stays so");
}

void AccessCounterSettings::declare(SettingsDeclarer& declarer) {
  declarer.flag("enabled", enabled, "Migrate pages that a GPU keeps using over a link");
  declarer.count("threshold", threshold, {1, 1 << 30},
                 "Requests for a block's lines at which that happens");
  declarer.flag(
      "map_evicted", maps_evicted,
      "A GPU then maps what is evicted from it; if not, that faults back in spite of accessed_by");
}

void PagingSettings::declare(SettingsDeclarer& declarer) {
  declarer.choice(
      "pageable_migration", pageable, {"never", "coherent", "faults"},
      "Pageable memory moves to a GPU on a coherent link, or as under HMM on any GPU's faults");
  declarer.choice("prefetcher", prefetcher, Prefetchers::names(),
                  "Which managed pages come along with those that faulted");
  declarer.choice("eviction", eviction, EvictionPolicies::names(),
                  "Which managed block leaves a full GPU");
  declarer.choice("placement", placement, PlacementPolicies::names(),
                  "Where managed pages lie after a fault, unless advice says");
  Prefetchers::declare_settings(declarer, custom);
  EvictionPolicies::declare_settings(declarer, custom);
  PlacementPolicies::declare_settings(declarer, custom);
  declarer.flag("prefetch_on_launch", prefetch_on_launch,
                "Prefetch a kernel's managed buffers, whole, before each launch");
  declarer.time("prefetch_time", prefetch_time,
                "From a prefetch's turn until the driver starts on it");
  declarer.group("access_counters", access_counters);
  declarer.group("fault", fault);
  declarer.group("thrashing", thrashing);
}

}  // namespace uvasim::driver
