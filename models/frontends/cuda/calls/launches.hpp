#pragma once

#include <algorithm>

#include "models/driver/launches/launch_limits.hpp"
#include "models/frontends/cuda/caller.hpp"
#include "models/hardware/gpu/kernels/cluster_groups.hpp"
#include "sim/base/lookup.hpp"

namespace uvasim::runtime {

/// The shared memory that a block may have unless its kernel opts in to more.
inline constexpr std::uint64_t default_shared_limit = 48 * KiB;

inline std::uint64_t shared_limit_of(const gpu::SmSettings& sm) {
  return sm.shared_memory - sm.shared_reserved;
}

/// A kernel on the caller's GPU, unless another is named.
class KernelOnGpu {
 public:
  KernelOnGpu(Caller& caller, Address address, Side device = {})
      : function(caller.runtime.modules.function(caller, address)),
        gpu_(caller.runtime.process.gpu_settings(device.value_or(caller.device()))),
        device_(device.value_or(caller.device())) {}

  std::uint32_t compute_capability() const { return gpu_.compute_capability; }

  /// Adds the kernel to a request that has only its shape.
  driver::LaunchRequest complete(driver::LaunchRequest request) const {
    // The machine code's count holds for a register file like the one that it was made for.
    const gpu::SmSettings modern;
    const bool is_alike = gpu_.sm.registers >= modern.registers &&
                          gpu_.sm.max_thread_registers >= modern.max_thread_registers;
    request.device = device_;
    request.module = function.module;
    request.kernel = function.kernel;
    if (is_alike) request.registers = function.registers;
    return request;
  }

  Size room_beside_static(Size limit) const {
    limit = std::min(limit, shared_limit_of(gpu_.sm));
    return limit - std::min<Size>(limit, function.kernel->static_shared_bytes);
  }
  Size dynamic_shared_limit() const {
    const Size* chosen = find_in(function.dynamic_shared_limits, device_);
    return chosen != nullptr ? *chosen : room_beside_static(default_shared_limit);
  }

  gpu::KernelShape needs(unsigned threads, Size dynamic_shared) const {
    if (function.kernel->unsupported) {  // which is an error only once it is launched
      return {.block_threads = threads,
              .thread_registers = function.registers.value_or(0),
              .shared_bytes = dynamic_shared};
    }
    return driver::shape_of(complete({.block = {threads, 1, 1}, .dynamic_shared = dynamic_shared}),
                            gpu_.sm);
  }
  Size blocks_per_sm(unsigned threads, Size dynamic_shared) const {
    const unsigned most = function.kernel->max_threads.value_or(simt::max_block_threads);
    if (threads > most || dynamic_shared > dynamic_shared_limit()) return 0;
    return gpu::SmResources::of_sm(gpu_.sm).room_for(
        gpu::SmResources::of_block(gpu_.sm, needs(threads, dynamic_shared)));
  }
  /// Of a request that is complete.
  Size resident_clusters(const driver::LaunchRequest& request) const {
    const gpu::KernelShape shape = driver::shape_of(request, gpu_.sm);
    const Size per_sm =
        gpu::SmResources::of_sm(gpu_.sm).room_for(gpu::SmResources::of_block(gpu_.sm, shape));
    return gpu::ClusterGroups(gpu_).room_for(shape.cluster_blocks, per_sm);
  }
  unsigned max_cluster_blocks() const {
    constexpr unsigned portable = 8;
    if (compute_capability() < 90) return 1;
    return std::min(function.kernel->max_cluster_blocks,
                    function.allows_large_clusters ? simt::max_cluster_blocks : portable);
  }
  unsigned max_threads() const {
    unsigned threads = function.kernel->max_threads.value_or(simt::max_block_threads);
    while (threads > simt::warp_size && blocks_per_sm(threads, 0) == 0) threads -= simt::warp_size;
    return threads;
  }

  Function& function;

 private:
  const gpu::GpuSettings& gpu_;
  DeviceId device_;
};

/// Checks a launch on the caller's device, and takes its arguments from the program: through a list
/// of their addresses, or as the driver API's `extra` packs them.
Work launch_work(Caller& caller, Address function, const driver::LaunchRequest& shape,
                 Address arguments, Address extra = 0);

Work host_function_work(link::HostFunction function, bool is_told_of_errors = false);

}  // namespace uvasim::runtime
