#include "models/hardware/translation/walker_settings.hpp"

#include "models/hardware/translation/tlb_prefetcher.hpp"
#include "models/hardware/translation/walk_scheduler.hpp"

namespace uvasim {

void WalkerSettings::declare(SettingsDeclarer& declarer) {
  declare_walks(declarer);
  declarer.group("page_table", table);
}

void WalkerSettings::declare_walks(SettingsDeclarer& declarer) {
  declarer.count("walkers", walkers, {1, 1 << 16}, "Page walks that can run at once");
  declarer.count("walk_cache.entries", cache_entries, {0, 1 << 16},
                 "Tables whose place is remembered, for each level below the root");
  declarer.choice("walk_scheduling", scheduling, WalkSchedulers::names(),
                  "Which waiting walk a free walker takes");
  declarer.choice(
      "walk_merging", merging, {"none", "page", "line"},
      "Misses share a walk if they have the same page, or the same cache line of entries");
  declarer.count("coalesced_pages", coalesced_pages, {1, 8, true},
                 "Adjacent pages that one TLB entry can hold, if their frames are adjacent too");
  declarer.count("range_tlb.entries", range_entries, {0, 4096},
                 "Ranges of adjacent frames that are translated without a walk");
  std::vector<std::string> prefetchers = TlbPrefetchers::names();
  prefetchers.insert(prefetchers.begin(), "none");
  declarer.choice("tlb_prefetch.policy", prefetcher, prefetchers,
                  "Which pages are walked for ahead of their use");
  declarer.count("tlb_prefetch.degree", prefetch_degree, {1, 64}, "Pages that one miss prefetches");
  WalkSchedulers::declare_settings(declarer, custom);
  TlbPrefetchers::declare_settings(declarer, custom);
}

}  // namespace uvasim
