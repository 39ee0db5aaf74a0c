#pragma once

#include <cstdint>
#include <string>

#include "models/hardware/translation/table_format.hpp"

namespace uvasim {

enum class WalkMerging : std::uint8_t { none, page, line };

/// How an MMU serves the misses of its last TLB.
struct WalkerSettings {
  std::uint32_t walkers = 1;
  std::uint32_t cache_entries = 32;
  std::string scheduling = "fifo";
  WalkMerging merging = WalkMerging::page;
  std::uint32_t coalesced_pages = 1;
  std::uint32_t range_entries = 0;
  std::string prefetcher = "none";
  std::uint32_t prefetch_degree = 1;
  CustomValues custom;
  TableSettings table;  // of its owner's own tables

  void declare(SettingsDeclarer& declarer);
  /// For a walker that has no tables of its own.
  void declare_walks(SettingsDeclarer& declarer);
};

}  // namespace uvasim
