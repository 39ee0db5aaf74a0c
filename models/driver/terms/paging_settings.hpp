#pragma once

#include <cstdint>
#include <string>

#include "models/hardware/common/custom.hpp"
#include "sim/base/settings.hpp"

namespace uvasim::driver {

/// The parts of the time that a GPU's faults take, besides the copies.
struct FaultSettings {
  std::uint32_t batch_size = 256;
  Time interrupt_time = 10us;
  Time wake_time{};
  Time cpu_time{};
  Time fetch_time = 350ns;
  Time block_time = 20us;
  Time unmap_time = 4us;
  Time map_time = 2us;
  Time host_page_time = 140ns;
  Time evict_time{};
  Time replay_time = 20us;

  void declare(SettingsDeclarer& declarer);
};

struct ThrashingSettings {
  bool enabled = true;
  std::uint32_t threshold = 3;
  Time lapse = 500us;
  Time throttle_time = 500us;
  std::uint32_t pin_threshold = 10;
  Time pin_time = 150ms;

  void declare(SettingsDeclarer& declarer);
};

struct AccessCounterSettings {
  bool enabled = false;
  std::uint32_t threshold = 256;
  bool maps_evicted = true;

  void declare(SettingsDeclarer& declarer);
};

enum class PageableMigration : std::uint8_t { never, coherent, faults };

struct PagingSettings {
  PageableMigration pageable = PageableMigration::coherent;
  std::string prefetcher = "tree";
  std::string eviction = "lru";
  std::string placement = "migrate";
  CustomValues custom;
  bool prefetch_on_launch = false;
  Time prefetch_time{};
  AccessCounterSettings access_counters;
  FaultSettings fault;
  ThrashingSettings thrashing;

  void declare(SettingsDeclarer& declarer);
};

}  // namespace uvasim::driver
