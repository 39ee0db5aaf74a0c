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
  declarer.bandwidth("write_bandwidth", write_bandwidth,
                     "The most at which one writes across a link");
}

void RemoteSettings::declare(SettingsDeclarer& declarer) {
  declarer.flag("pcie_atomics", pcie_atomics,
                "An atomic crosses PCIe as one request, as over a direct link, and not as a read "
                "and a write");
  declarer.latency("atomic_latency", atomic_latency,
                   "From the answer to such a read until the write");
  declarer.time("fragment_interval", fragment_interval,
                "For each request of a store over PCIe that has gaps within 64 bytes");
}

void GpuSettings::declare(SettingsDeclarer& declarer) {
  declarer.count("sms", sms, {1, 4096}, "Streaming multiprocessors");
  declarer.count("compute_capability", compute_capability, {10, 200},
                 "What a program is told, as 90 for 9.0; any GPU runs any PTX");
  declarer.frequency("clock", clock, "Of the SMs; this node's cycles are theirs");
  declarer.latency("watchdog", watchdog,
                   "A kernel that runs longer is a fault; with 0, only one that is stuck");
  declarer.group("sm", sm);
  declarer.group("launch", launch);
  declarer.group("l1_cache", l1_cache);
  declarer.require(l1_cache.size >= sm.shared_memory + std::uint64_t{l1_cache.ways} * line_bytes,
                   {"l1_cache.size", "sm.shared_memory"},
                   "shared memory is taken out of the L1 cache, and must leave some of it");
  declarer.require(l1_cache.size <= 4 * MiB, {"l1_cache.size"}, "an SM has at most 4 MiB");
  declarer.group("l2_cache", l2_cache);
  declarer.group("memory", memory);
  // Each channel has its slices. A smaller L2 has the same ones, with fewer ways in use.
  declarer.follow("l2_cache.size", "memory.channels", 64 * KiB);
  declarer.follow("l2_cache.slices", "memory.channels", 16);
  declarer.follow("l2_cache.slices", "l2_cache.size", SettingsDeclarer::only_upwards);
  declare_page_size(declarer, "page_size", page_size, "Of buffers in the GPU's memory");
  declarer.group("l1_tlb", l1_tlb);
  declarer.count("l1_tlb.shared_by", l1_tlb_sharers, {1, 4096}, "Neighbouring SMs that use one");
  declarer.group("l2_tlb", l2_tlb);
  walker.declare(declarer);
  declarer.group("remote", remote);
  declarer.group("copy_engines", copy_engines);
  DeviceSettings::declare(declarer);
}

simt::OpTimings GpuSettings::op_timings() const {
  using simt::OpClass;
  using simt::OpTiming;
  simt::OpTimings timings;
  const auto cycles = [&](Latency latency) {
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(
        latency.cycles(clock), 1, std::numeric_limits<std::int32_t>::max()));
  };
  const auto of = [&](OpClass op_class) -> OpTiming& {
    return timings[static_cast<std::size_t>(op_class)];
  };
  const auto pipe = [&](const PipeSettings& each) {
    return OpTiming{cycles(each.latency), cycles(each.interval)};
  };
  of(OpClass::integer) = pipe(sm.integer);
  of(OpClass::integer_multiply) = pipe(sm.integer_multiply);
  of(OpClass::fp32) = pipe(sm.fp32);
  of(OpClass::fp16) = pipe(sm.fp16);
  of(OpClass::tensor) = pipe(sm.tensor);
  of(OpClass::fp64) = pipe(sm.fp64);
  of(OpClass::special_function) = pipe(sm.special_function);
  of(OpClass::uniform).latency = cycles(sm.integer.latency);
  of(OpClass::special_register).latency = cycles(sm.special_register_latency);
  of(OpClass::constant_load) = pipe({sm.constant_latency, sm.special_function.interval});
  of(OpClass::shuffle).latency = cycles(sm.shuffle_latency);
  of(OpClass::branch).hold = of(OpClass::branch).latency = cycles(sm.branch_latency);
  of(OpClass::join).latency = 0;
  // The SM times these by what they meet, so only the assembler goes by these figures.
  of(OpClass::shared_memory).latency = cycles(sm.shared_latency);
  of(OpClass::event).latency = cycles(l2_cache.latency);
  for (std::size_t op_class = 0; op_class < timings.size(); ++op_class) {
    timings[op_class].pipe = op_class;
  }
  of(OpClass::add) = of(OpClass::predicate) = of(OpClass::integer);
  ++of(OpClass::add).latency;  // as it mostly comes from another pipeline than its reader's
  of(OpClass::predicate).latency = cycles(sm.predicate_latency);
  return timings;
}

}  // namespace uvasim::gpu
