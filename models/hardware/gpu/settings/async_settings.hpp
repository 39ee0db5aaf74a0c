#pragma once

#include <cstdint>

#include "sim/base/settings.hpp"

/// The parts that came with compute capability 9.0. The defaults are fitted to an H100.
namespace uvasim::gpu {

/// Each SM's engine for bulk copies.
struct BulkSettings {
  Latency issue = Latency::of_cycles(40);
  Latency latency = Latency::of_cycles(10);
  Latency tensor_latency = Latency::of_cycles(60);
  Latency line_interval = Latency::of_cycles(1.15);

  void declare(SettingsDeclarer& declarer);
};

struct ClusterSettings {
  std::uint32_t group_sms = 16;
  std::uint32_t spare_sms = 0;
  std::uint32_t max_blocks = 8;
  Latency latency = Latency::of_cycles(190);
  Latency sector_interval = Latency::of_cycles(1.65);
  Latency signal_latency = Latency::of_cycles(90);
  Latency barrier_latency = Latency::of_cycles(20);

  void declare(SettingsDeclarer& declarer);
};

}  // namespace uvasim::gpu
