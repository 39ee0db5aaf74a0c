#include "models/hardware/gpu/settings/gpu_counters.hpp"

#include <numeric>
#include <utility>

namespace uvasim::gpu {

Counter GpuCounters::operations() const {
  return std::accumulate(issued.begin(), issued.end(), Counter{0});
}

void GpuCounters::take_from(GpuCounters& apart) {
  for (const auto count :
       {&GpuCounters::global_load_sectors, &GpuCounters::global_store_sectors,
        &GpuCounters::shared_passes, &GpuCounters::memory_pipe_cycles, &GpuCounters::port_ticks,
        &GpuCounters::barrier_arrivals, &GpuCounters::warpgroup_steps, &GpuCounters::peer_sectors,
        &GpuCounters::peer_turns})
    this->*count += std::exchange(apart.*count, 0);
  for (std::size_t index = 0; index < issued.size(); ++index)
    issued[index] += std::exchange(apart.issued[index], 0);
  for (const auto count : {&HitCounters::hits, &HitCounters::misses, &HitCounters::merged}) {
    l1_cache.*count += std::exchange(apart.l1_cache.*count, 0);
    l1_tlb.*count += std::exchange(apart.l1_tlb.*count, 0);
  }
}

void GpuCounters::add_to(const Context& gpu, const GpuSettings& settings) {
  gpu.add_statistic("kernels", kernels, "Kernels started");
  gpu.add_statistic("blocks", blocks, "Blocks dispatched");
  gpu.add_statistic("warp_instructions", warp_instructions, "PTX instructions, once for a warp");
  gpu.add_statistic("thread_instructions", thread_instructions, "The same for each active lane");
  gpu.add_statistic("global_load_sectors", global_load_sectors,
                    "Distinct 32-byte sectors of each warp's load, before L1");
  gpu.add_statistic("global_store_sectors", global_store_sectors,
                    "Distinct 32-byte sectors of each warp's store");
  gpu.add_statistic("shared_passes", shared_passes, "Passes over the banks of shared memory");
  gpu.add_statistic("barrier_arrivals", barrier_arrivals, "Warps' arrivals at barriers");
  gpu.add_statistic("warpgroup_steps", warpgroup_steps,
                    "Steps of wgmma, each one warp's for eight columns");
  gpu.add_statistic("bulk_copies", bulk_copies, "Copies by the SMs' own engines");
  gpu.add_statistic("bulk_bytes", bulk_bytes, "What those moved, a multicast counting once");
  gpu.add_statistic("peer_shared_sectors", peer_sectors,
                    "32-byte sectors of other blocks' shared memory that were accessed");
  for (Counter& each : issued)
    gpu.add_statistic("issued_operations", each, "Machine instructions issued");
  l1_cache.add_to(gpu / "l1_cache");
  l1_tlb.add_to(gpu / "l1_tlb");

  const auto add = [&](Limit limit, std::string_view part, double cycles_each, auto count) {
    gpu.add_server(limit, part, users, [count, cycles_each, clock = settings.clock] {
      return clock.time_of(static_cast<double>(count()) * cycles_each);
    });
  };
  const double per_sm = 1.0 / settings.sms;
  const double per_scheduler = per_sm / settings.sm.schedulers;
  const auto add_pipe = [&](Limit limit, std::string_view part, simt::OpClass op_class,
                            PipeSettings pipe) {
    add(limit, part, settings.exact_cycles(pipe.interval) * per_scheduler,
        [this, op_class] { return issued[static_cast<std::size_t>(op_class)]; });
  };
  add(Limit::issue, "instruction issue", per_scheduler, [this] { return operations(); });
  add(Limit::integer, "integer pipeline",
      settings.exact_cycles(settings.sm.integer.interval) * per_scheduler, [this] {
        return issued[static_cast<std::size_t>(simt::OpClass::integer)] +
               issued[static_cast<std::size_t>(simt::OpClass::predicate)];
      });
  add_pipe(Limit::integer_multiply, "integer multiplier", simt::OpClass::integer_multiply,
           settings.sm.integer_multiply);
  add_pipe(Limit::fp32, "FP32 pipeline", simt::OpClass::fp32, settings.sm.fp32);
  add_pipe(Limit::fp64, "FP64 pipeline", simt::OpClass::fp64, settings.sm.fp64);
  add_pipe(Limit::fp16, "FP16 pipeline", simt::OpClass::fp16, settings.sm.fp16);
  add(Limit::tensor, "tensor core", per_scheduler,
      [this, each = settings.exact_cycles(settings.sm.tensor.interval),
       step = settings.exact_cycles(settings.sm.warpgroup.interval)] {
        return each * static_cast<double>(issued[static_cast<std::size_t>(simt::OpClass::tensor)]) +
               step * static_cast<double>(warpgroup_steps);
      });
  add(Limit::bulk_engine, "SMs' engines for bulk copies",
      settings.exact_cycles(settings.sm.bulk.line_interval) * per_sm,
      [this] { return bulk_lines; });
  add(Limit::peer_path, "paths between a cluster's SMs",
      settings.exact_cycles(settings.sm.clusters.sector_interval) * per_sm,
      [this] { return peer_turns; });
  add_pipe(Limit::special_function, "special function unit", simt::OpClass::special_function,
           settings.sm.special_function);
  add(Limit::shared_memory, "shared memory and L1", per_sm, [this] { return memory_pipe_cycles; });
  add(Limit::l2_path, "path from SMs to L2", per_sm / ticks_per_cycle,
      [this] { return port_ticks; });
  add(Limit::barriers, "barrier unit", settings.exact_cycles(settings.sm.barrier_interval) * per_sm,
      [this] { return barrier_arrivals; });
  add(Limit::block_dispatch, "block dispatch",
      settings.exact_cycles(settings.launch.block_interval), [this] { return blocks; });
}

}  // namespace uvasim::gpu
