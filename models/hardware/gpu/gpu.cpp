#include "models/hardware/gpu/gpu.hpp"
#include "models/hardware/device/device_kinds.hpp"

namespace uvasim::gpu {

const bool gpu_is_registered = add_device_kind<Gpu, GpuSettings>("gpu", NodeType::gpu);

Gpu::Gpu(const sc_core::sc_module_name& name, const Context& context,
         const GpuSettings& gpu_settings, const Attachment& place)
    : Device(name, context, gpu_settings, place,
             {.memory = gpu_settings.memory,
              .cache = gpu_settings.l2_cache,
              .cache_name = "l2_cache",
              .format = {line_bytes, sector_bytes, gpu_settings.memory.burst_size},
              .clock = gpu_settings.clock}),
      settings(gpu_settings),
      mmu("mmu", context, settings, memory),
      compute("cores", context, settings, memory, mmu, bus, direct, recent) {
  const CopyEngineSettings& engines = settings.copy_engines;
  DmaEngine::Parts parts{memory,
                         bus,
                         direct,
                         recent,
                         &mmu,
                         engines.buffer,
                         engines.start_latency.time(settings.clock)};
  parts.timing.write_path = engines.write_bandwidth;
  while (copy_engines_.size() < engines.count)
    copy_engines_.emplace_back(sc_core::sc_gen_unique_name("copy_engine"), context, parts);
  while (paging_engines_.size() < 2)
    paging_engines_.emplace_back(sc_core::sc_gen_unique_name("copy_engine"), context, parts, true);
}

}  // namespace uvasim::gpu
