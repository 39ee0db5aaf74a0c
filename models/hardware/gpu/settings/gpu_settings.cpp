#include "models/hardware/gpu/settings/gpu_settings.hpp"

namespace uvasim::gpu {

void LaunchSettings::declare(SettingsDeclarer& declarer) {
  declarer.latency("start_latency", start_latency, "From a kernel's turn to its first dispatch");
  declarer.latency("end_latency", end_latency, "From a kernel's last access to its completion");
  declarer.latency("block_interval", block_interval, "Between blocks' dispatch, over all SMs");
  declarer.latency("block_latency", block_latency, "From a block's dispatch to its first issue");
}

void CopyEngineSettings::declare(SettingsDeclarer& declarer) {
  declarer.count("count", count, {1, 3},
                 "Engines; with more, copies in, out and within the device each have their own");
  declarer.size("buffer", buffer, {4 * KiB, 16 * MiB}, "Data that an engine can have under way");
  declarer.latency("start_latency", start_latency, "From a copy's turn to its first request");
}

void GpuSettings::declare(SettingsDeclarer& declarer) {
  declarer.count("sms", sms, {1, 4096}, "Streaming multiprocessors");
  declarer.frequency("clock", clock, "Of the SMs; this node's cycles are theirs");
  declarer.latency("watchdog", watchdog, "A kernel that runs longer is a fault; 0 sets no limit");
  declarer.group("sm", sm);
  declarer.group("launch", launch);
  declarer.group("l1_cache", l1_cache);
  declarer.require(l1_cache.size >= sm.shared_memory + std::uint64_t{l1_cache.ways} * line_bytes,
                   {"l1_cache.size", "sm.shared_memory"},
                   "shared memory is taken out of the L1 cache, and must leave some of it");
  declarer.require(l1_cache.size <= 4 * MiB, {"l1_cache.size"}, "an SM has at most 4 MiB");
  declarer.group("l2_cache", l2_cache);
  declarer.group("memory", memory);
  declare_page_size(declarer, "page_size", page_size, "Of buffers in the GPU's memory");
  declarer.group("l1_tlb", l1_tlb);
  declarer.count("l1_tlb.shared_by", l1_tlb_sharers, {1, 4096}, "Neighbouring SMs that use one");
  declarer.group("l2_tlb", l2_tlb);
  walker.declare(declarer);
  declarer.group("copy_engines", copy_engines);
  DeviceSettings::declare(declarer);
}

}  // namespace uvasim::gpu
