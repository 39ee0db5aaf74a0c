#include "models/driver/launches/launcher.hpp"

#include <algorithm>

#include "models/driver/launches/written_pages.hpp"
#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/gpu/kernels/ptx_kernel.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"

namespace uvasim::driver {

Task<AllocationPtr> Launcher::image_of(const ptx::Module& module, DeviceId device) {
  const std::pair key{&module, device};
  if (images_.contains(key)) co_return images_[key];
  const std::uint64_t bytes = std::max(module.image_bytes(), module.image_alignment());
  const AllocationRequest request{"the module's variables", bytes, MemoryKind::device, device};
  const AllocationPtr image = co_await memory_.allocate(request);
  if (!images_.try_emplace(key, image).second) {  // another thread came first
    memory_.free(image);
    co_return images_[key];
  }
  memory_.write(*image, 0, module.initial_image(image->address.value, managed_addresses_[&module]));
  observers_.notify(&Observer::on_fill, *image, 0, bytes);
  co_return image;
}

Task<> Launcher::add_heap(DeviceId device) {
  if (services(device).heap()) co_return;
  const AllocationRequest request{.name = "the kernels' heap",
                                  .bytes = services(device).heap_bytes,
                                  .kind = MemoryKind::device,
                                  .device = device,
                                  .is_internal = true};
  const AllocationPtr heap = co_await memory_.allocate(request);
  services(device).heap() ? memory_.free(heap) : services(device).set_heap(heap);
}

void Launcher::unload(DeviceId device) {
  std::erase_if(images_, [&](const auto& entry) {
    if (entry.first.second == device) memory_.free(entry.second);
    return entry.first.second == device;
  });
  if (const AllocationPtr& heap = services(device).heap()) memory_.free(heap);
  services_.erase(device);
}

Task<> Launcher::run(LaunchRequest request, gpu::KernelShape shape) {
  if (is_halted) co_return;
  const gpu::GpuSettings& gpu = hardware_.kernels(request.device)->gpu_settings();
  ptx::Launch launch{.kernel = request.kernel,
                     .grid = request.grid,
                     .block = request.block,
                     .dynamic_shared = static_cast<std::uint32_t>(request.dynamic_shared),
                     .parameters = std::move(request.parameters),
                     .sm_count = gpu.sms,
                     .grid_id = ++launches_,
                     .managed_address = managed_addresses_[request.module],
                     .services = &services(request.device),
                     .cluster = request.cluster_in_effect()};
  if (request.module->image_bytes() > 0) {
    const AllocationPtr image = co_await image_of(*request.module, request.device);
    launch.image_address = image->address.value;
    // The constant cache sees no write while a kernel runs.
    launch.constants.resize(request.module->constant_bytes());
    memory_.read(*image, 0, launch.constants);
  }
  Borrowed workspace;
  if (request.is_cooperative) {
    const AllocationRequest room{.name = "the grid's barrier",
                                 .bytes = ptx::grid_workspace_bytes,
                                 .kind = MemoryKind::device,
                                 .device = request.device,
                                 .is_internal = true};
    const AllocationPtr made = co_await memory_.allocate(room);
    workspace = memory_.until_done(made);
    memory_.write(*made, 0, made->bytes(), [](std::uint64_t, std::span<std::byte> out) {
      std::ranges::fill(out, std::byte{0});
    });
    launch.grid_workspace = made->address.value;
  }
  gpu::PtxKernel kernel(std::move(launch), std::move(shape), gpu.op_timings());
  Watched<gpu::KernelSource> source(kernel);
  if (!request.watched.empty()) source.wrap(watch_writes(kernel, std::move(request.watched)));
  co_await run_source({memory_.tables().pasid(), request.device, &kernel.launch()}, *source,
                      request.is_preloaded);
}

Task<> Launcher::run(DeviceId device, std::shared_ptr<gpu::KernelSource> kernel) {
  co_await run_source({memory_.tables().pasid(), device}, *kernel);
}

Task<> Launcher::run_source(StartingKernel starting, gpu::KernelSource& kernel, bool is_preloaded) {
  const ScopeGuard scope = log_.during(Activity::kernel);
  const auto watched = observers_.watch(&Observer::watch_kernel, starting, kernel);
  try {
    co_await hardware_.kernels(starting.device)
        ->run_kernel(*watched, memory_.tables().of(starting.device), is_preloaded);
  } catch (MachineFault& error) {
    error.fault.device = hardware_.name_of(starting.device);
    memory_.spaces().explain(starting.device, error.fault);
    throw;
  }
}

}  // namespace uvasim::driver
