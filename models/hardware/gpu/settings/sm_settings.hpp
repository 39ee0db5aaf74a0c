#pragma once

#include <cstdint>
#include <string>

#include "models/hardware/gpu/settings/async_settings.hpp"
#include "sim/base/settings.hpp"

namespace uvasim::gpu {

/// Each scheduler has a pipeline of each kind.
struct PipeSettings {
  Latency latency;
  Latency interval;

  void declare(SettingsDeclarer& declarer);
};

struct SmSettings {
  std::uint32_t max_warps = 64;
  std::uint32_t max_blocks = 32;
  std::uint32_t registers = 65536;
  std::uint32_t register_unit = 256;
  std::uint32_t max_thread_registers = 255;
  std::uint32_t shared_memory = 96 * KiB;
  std::uint32_t shared_unit = 256;
  std::uint32_t shared_reserved = 0;

  std::uint32_t schedulers = 4;
  std::string warp_policy = "gto";
  PipeSettings integer{Latency::of_cycles(4), Latency::of_cycles(2)};
  PipeSettings integer_multiply{Latency::of_cycles(4), Latency::of_cycles(2)};
  PipeSettings fp32{Latency::of_cycles(4), Latency::of_cycles(1)};
  PipeSettings fp16{Latency::of_cycles(8), Latency::of_cycles(1)};
  PipeSettings fp64{Latency::of_cycles(8), Latency::of_cycles(2)};
  PipeSettings tensor{Latency::of_cycles(22), Latency::of_cycles(4)};
  PipeSettings warpgroup{Latency::of_cycles(45), Latency::of_cycles(4.39)};
  PipeSettings special_function{Latency::of_cycles(17), Latency::of_cycles(8)};
  Latency predicate_latency = Latency::of_cycles(13);
  Latency special_register_latency = Latency::of_cycles(24);
  Latency constant_latency = Latency::of_cycles(28);
  Latency branch_latency = Latency::of_cycles(10);
  Latency shared_latency = Latency::of_cycles(23);
  Latency conflict_latency = Latency::of_cycles(2);
  Latency retry_latency = Latency::of_cycles(96);
  Latency shuffle_latency = Latency::of_cycles(26);
  Latency memory_interval = Latency::of_cycles(1);
  std::uint32_t l1_lookups = 1;
  std::uint32_t address_passes = 1;
  Latency barrier_latency = Latency::of_cycles(14);
  Latency barrier_interval = Latency::of_cycles(2);
  Latency signal_latency = Latency::of_cycles(45);
  Latency wake_latency = Latency::of_cycles(60);
  BulkSettings bulk;
  ClusterSettings clusters;

  std::uint32_t accesses_in_flight = 256;
  std::uint32_t remote_lines = 64;
  std::uint32_t port_width = 64;
  std::uint32_t port_store_width = 32;
  Latency port_interval = Latency::of_cycles(2);
  std::uint32_t copy_sharers = 1;
  std::uint32_t store_lines = 0;
  Latency store_hold = Latency::of_cycles(100);

  void declare(SettingsDeclarer& declarer);
};

}  // namespace uvasim::gpu
