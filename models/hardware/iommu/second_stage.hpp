#pragma once

#include <cstdint>
#include <functional>

#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/common/journal.hpp"
#include "models/hardware/translation/walk_cache.hpp"

namespace uvasim {

struct SecondStageSettings {
  std::uint64_t page_size = 2 * MiB;
  TlbSettings tlb{.entries = 32};
  std::uint32_t cache_entries = 8;

  void declare(SettingsDeclarer& declarer);
};

/// A hypervisor's table below the guest's, through which every address that a walk uses must pass.
/// The guest's memory is mapped one to one, so only the time shows.
class SecondStage {
 public:
  /// How long it takes to read an entry.
  using ReadTime = std::function<Time(PhysicalAddress)>;

  SecondStage(const Context& context, const SecondStageSettings& settings, TableMemory host,
              ReadTime read_time);

  Time time_to_translate(PhysicalAddress guest_address);

 private:
  std::uint64_t page_size_;
  PageTable table_;
  Tlb tlb_;
  WalkCache cache_;
  ReadTime read_time_;
  Witness witness_;
  HitCounters counters_;
  Counter entries_read_ = 0;
};

}  // namespace uvasim
