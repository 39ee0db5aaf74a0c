#pragma once

#include <map>
#include <utility>

#include "models/driver/allocation/memory_manager.hpp"
#include "models/driver/causes/activity_log.hpp"
#include "models/driver/launches/kernel_services.hpp"
#include "models/driver/terms/requests.hpp"

namespace uvasim::driver {

/// Loads modules on GPUs, and runs their kernels once their turn has come.
class Launcher : private DriverPart {
 public:
  Launcher(const DriverPart& shared, MemoryManager& memory) : DriverPart(shared), memory_(memory) {}

  /// The module's variables on a GPU, which are placed there at their first use. That, like the
  /// heap, costs only the evictions that it takes.
  Task<AllocationPtr> image_of(const ptx::Module& module, DeviceId device);

  /// Before any image of the module is placed: its __managed__ variables lie here instead.
  void place_managed_variables(const ptx::Module& module, VirtualAddress address) {
    managed_addresses_[&module] = address.value;
  }

  KernelServices& services(DeviceId device) {
    return services_.try_emplace(device, hooks_.of(memory_.tables().pasid())).first->second;
  }
  /// Gives kernels their memory for malloc.
  Task<> add_heap(DeviceId device);
  /// Frees an idle GPU's images and heap, and forgets its textures.
  void unload(DeviceId device);

  /// `shape` is what check_launch gave.
  Task<> run(LaunchRequest request, gpu::KernelShape shape);
  Task<> run(DeviceId device, std::shared_ptr<gpu::KernelSource> kernel);

  bool is_halted = false;  // kernels are skipped, as after a fault in CUDA

 private:
  Task<> run_source(StartingKernel starting, gpu::KernelSource& kernel, bool is_preloaded = false);

  MemoryManager& memory_;
  std::map<std::pair<const ptx::Module*, DeviceId>, AllocationPtr> images_;
  std::map<const ptx::Module*, std::optional<std::uint64_t>> managed_addresses_;
  std::map<DeviceId, KernelServices> services_;
  std::uint64_t launches_ = 0;
};

}  // namespace uvasim::driver
