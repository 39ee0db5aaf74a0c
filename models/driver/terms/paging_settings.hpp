#pragma once

#include <cstdint>
#include <string>

#include "sim/base/settings.hpp"

namespace uvasim::driver {

/// The parts of the time that a GPU's faults take, besides the copies.
struct FaultSettings {
  std::uint32_t batch_size = 256;
  Time interrupt_time = 10us;
  Time fetch_time = 450ns;
  Time block_time = 3us;
  Time unmap_time = 4us;
  Time map_time = 2us;
  Time replay_time = 5us;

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

struct PagingSettings {
  std::string prefetcher = "tree";
  std::string eviction = "lru";
  bool prefetch_on_launch = false;
  bool access_counters = false;
  std::uint32_t access_threshold = 256;
  FaultSettings fault;
  ThrashingSettings thrashing;

  void declare(SettingsDeclarer& declarer);
};

}  // namespace uvasim::driver
