#include "models/hardware/gpu/settings/sm_settings.hpp"

#include "models/hardware/gpu/settings/warp_policy.hpp"

namespace uvasim::gpu {

void PipeSettings::declare(SettingsDeclarer& declarer) {
  declarer.latency("latency", latency, "From an instruction to one that uses its result");
  declarer.latency("interval", interval, "Between warp instructions in one scheduler's pipeline");
}

void SmSettings::declare(SettingsDeclarer& declarer) {
  declarer.count("max_warps", max_warps, {1, 64}, "Warps that an SM can hold");
  declarer.count("max_blocks", max_blocks, {1, 64}, "Blocks that an SM can hold");
  declarer.count("registers", registers, {1024, 1 << 24}, "32-bit registers of an SM");
  declarer.count("register_unit", register_unit, {1, 4096}, "A warp gets registers in such lots");
  declarer.count("max_thread_registers", max_thread_registers, {8, 4096},
                 "Most registers of a thread");
  declarer.size("shared_memory", shared_memory, {0, 2 * MiB}, "Most shared memory of an SM");
  declarer.size("shared_unit", shared_unit, {1, 4096}, "A block gets shared memory in such lots");
  declarer.size("shared_reserved", shared_reserved, {0, 64 * KiB},
                "Shared memory that the system keeps for each block");
  declarer.require(shared_reserved <= shared_memory, {"shared_reserved", "shared_memory"},
                   "no block would fit");

  declarer.count("schedulers", schedulers, {1, 16}, "Each issues one instruction a cycle");
  declarer.choice("warp_policy", warp_policy, WarpPolicies::names(),
                  "Which ready warp issues: greedy then oldest, or loose round robin");
  declarer.group("integer", integer);
  declarer.group("integer_multiply", integer_multiply);
  declarer.group("fp32", fp32);
  declarer.group("fp16", fp16);
  declarer.group("fp64", fp64);
  declarer.group("tensor", tensor);
  declarer.latency("warpgroup.latency", warpgroup.latency,
                   "From the last step of a wgmma to the end of a wait for it");
  declarer.latency("warpgroup.interval", warpgroup.interval,
                   "What a step of eight columns takes of a scheduler's tensor core");
  declarer.group("special_function", special_function);
  declarer.latency("predicate_latency", predicate_latency,
                   "From a comparison to an instruction that it guards");
  declarer.latency("special_register_latency", special_register_latency,
                   "To read a thread's or block's index");
  declarer.latency("constant_latency", constant_latency, "Of a load from constant memory");
  declarer.latency("branch_latency", branch_latency, "From a branch to the next instruction");
  declarer.latency("shared_latency", shared_latency, "Of a load from shared memory");
  declarer.latency("conflict_latency", conflict_latency, "What each further pass adds to that");
  declarer.latency("retry_latency", retry_latency,
                   "Of a round of the loop that makes a floating-point or 64-bit shared atomic");
  declarer.latency("shuffle_latency", shuffle_latency, "Of an exchange between lanes");
  declarer.latency("memory_interval", memory_interval,
                   "What a pass over shared memory or L1, or a shuffle, takes of an SM");
  declarer.count("l1_lookups", l1_lookups, {1, 32}, "Lines that L1 looks up in a pass");
  declarer.count("address_passes", address_passes, {1, 32}, "Fewest passes of a global access");
  declarer.latency("barrier_latency", barrier_latency, "From the last arrival to the release");
  declarer.latency("barrier_interval", barrier_interval, "Between warps' arrivals in an SM");
  declarer.latency("signal_latency", signal_latency,
                   "From an instruction on an mbarrier to one that uses its result");
  declarer.latency("wake_latency", wake_latency,
                   "From the end of an mbarrier's phase until a warp that waits for it goes on");
  declarer.group("bulk", bulk);
  declarer.group("clusters", clusters);

  declarer.count("accesses_in_flight", accesses_in_flight, {1, 4096},
                 "Memory instructions that can wait for the port, a walk or another device");
  declarer.count("remote_lines", remote_lines, {1, 1 << 16},
                 "Lines under way to other devices or the host at which an SM's accesses wait");
  declarer.size("port_width", port_width, {1, 1024}, "What passes from L2 to an SM in a cycle");
  declarer.size("port_store_width", port_store_width, {1, 1024}, "The same, from the SM to L2");
  declarer.latency("port_interval", port_interval, "Least time between an SM's requests to L2");
  declarer.count("copy_sharers", copy_sharers, {1, 4096},
                 "Neighbouring SMs whose asynchronous copies of a line share one read of L2");
  declarer.count("store_buffer.lines", store_lines, {0, 31},
                 "Lines whose stores wait in an SM, so that later ones can join them");
  declarer.latency("store_buffer.hold", store_hold, "The longest that one waits there");
}

}  // namespace uvasim::gpu
