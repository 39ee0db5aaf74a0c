#include "models/hardware/gpu/settings/async_settings.hpp"

namespace uvasim::gpu {

void BulkSettings::declare(SettingsDeclarer& declarer) {
  declarer.latency("issue", issue, "What starting a bulk copy takes of a warp");
  declarer.latency("latency", latency, "From then to the copy's first request");
  declarer.latency("tensor_latency", tensor_latency, "What a tensor's map adds to that");
  declarer.latency("line_interval", line_interval,
                   "Between the engine's requests, each for a line or a shorter row");
}

void ClusterSettings::declare(SettingsDeclarer& declarer) {
  declarer.count("group_sms", group_sms, {1, 4096},
                 "Neighbouring SMs, within which each cluster must lie");
  declarer.count("spare_sms", spare_sms, {0, 4096},
                 "SMs outside those groups, which are only paired");
  declarer.count("max_blocks", max_blocks, {1, 64}, "Blocks of clusters that an SM can hold");
  declarer.latency("latency", latency, "Of a load from another block's shared memory");
  declarer.latency("sector_interval", sector_interval,
                   "What 32 bytes to or from there take of an SM's port");
  declarer.latency("signal_latency", signal_latency,
                   "From an arrival until another block's mbarrier counts it");
  declarer.latency("barrier_latency", barrier_latency, "The same for the cluster's barrier");
}

}  // namespace uvasim::gpu
