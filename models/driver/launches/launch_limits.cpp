#include "models/driver/launches/launch_limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>

#include "models/hardware/common/machine_fault.hpp"
#include "models/hardware/gpu/kernels/cluster_groups.hpp"
#include "sim/ptx/inspect/barriers.hpp"

namespace uvasim::driver {
namespace {

using Objection = std::optional<std::string>;

std::string format_dim(simt::Dim3 size) {
  return fmt::format("[{}, {}, {}]", size.x, size.y, size.z);
}

Objection object_to_size(std::string_view what, simt::Dim3 size, simt::Dim3 most) {
  if (size.x == 0 || size.y == 0 || size.z == 0) {
    return fmt::format("a {} of {} is empty", what, format_dim(size));
  }
  if (size.x <= most.x && size.y <= most.y && size.z <= most.z) return std::nullopt;
  return fmt::format("a {} of {} exceeds {}", what, format_dim(size), format_dim(most));
}

Objection object_to_geometry(const LaunchRequest& request) {
  if (auto objection = object_to_size("grid", request.grid, max_grid)) return objection;
  if (auto objection = object_to_size("block", request.block, max_block)) return objection;
  const ptx::Kernel& kernel = *request.kernel;
  const std::uint32_t most =
      std::min(kernel.max_threads.value_or(simt::max_block_threads), simt::max_block_threads);
  if (request.block.volume() > most) {
    return fmt::format("a block has {} threads, and may have {}", request.block.volume(), most);
  }
  if (kernel.required_block && *kernel.required_block != request.block) {
    return fmt::format("it requires a block of {}", format_dim(*kernel.required_block));
  }
  return std::nullopt;
}

Objection object_to_needs(const gpu::KernelShape& shape, const gpu::SmSettings& sm) {
  const auto needs = gpu::SmResources::of_block(sm, shape);
  if (shape.thread_registers > sm.max_thread_registers) {
    return fmt::format("a thread needs {} registers, and may have {}", shape.thread_registers,
                       sm.max_thread_registers);
  }
  if (needs.warps > sm.max_warps) {
    return fmt::format("a block has {} warps, and an SM holds {}", needs.warps, sm.max_warps);
  }
  if (needs.registers > sm.registers) {
    return fmt::format("{} threads of {} registers do not fit an SM's {}", shape.block_threads,
                       shape.thread_registers, sm.registers);
  }
  if (needs.shared_bytes > sm.shared_memory) {
    return fmt::format("a block needs {} bytes of shared memory, and may have {}",
                       shape.shared_bytes, sm.shared_memory - sm.shared_reserved);
  }
  return std::nullopt;
}

}  // namespace

gpu::KernelShape shape_of(const LaunchRequest& request, const gpu::SmSettings& sm) {
  const ptx::Kernel& kernel = *request.kernel;
  gpu::KernelShape shape{
      .name = kernel.name,
      .blocks = request.grid.volume(),
      .block_threads = static_cast<std::uint32_t>(request.block.volume()),
      .thread_registers = kernel.estimated_registers,
      .shared_bytes = kernel.static_shared_bytes + std::min(request.dynamic_shared, 1024 * TiB),
      .barriers = ptx::barriers_used(kernel),
      .cluster_blocks =
          static_cast<std::uint32_t>(request.cluster_in_effect().value_or(simt::Dim3{}).volume())};
  shape.thread_registers = request.registers.value_or(gpu::registers_that_fit(sm, shape));
  return shape;
}

Objection object_to_clusters(const LaunchRequest& request, const gpu::GpuSettings& settings) {
  const ptx::Kernel& kernel = *request.kernel;
  const std::optional<simt::Dim3> cluster = request.cluster_in_effect();
  if (!cluster)
    return kernel.needs_cluster ? Objection("it must be given the size of its clusters")
                                : std::nullopt;
  if (kernel.required_cluster && kernel.required_cluster != cluster)
    return fmt::format("it requires a cluster of {}", format_dim(*kernel.required_cluster));
  const std::uint32_t most = std::min(kernel.max_cluster_blocks, simt::max_cluster_blocks);
  if (auto objection = object_to_size("cluster", *cluster, {most, most, most})) return objection;
  if (cluster->volume() > most)
    return fmt::format("a cluster has {} blocks, and may have {}", cluster->volume(), most);
  if (request.grid.x % cluster->x != 0 || request.grid.y % cluster->y != 0 ||
      request.grid.z % cluster->z != 0)
    return fmt::format("a grid of {} is not made of clusters of {}", format_dim(request.grid),
                       format_dim(*cluster));
  if (gpu::ClusterGroups(settings).room_for(cluster->volume(), 1) == 0)
    return fmt::format("a cluster has {} blocks, and no group of this GPU has so many SMs",
                       cluster->volume());
  return std::nullopt;
}

gpu::KernelShape check_launch(const LaunchRequest& request, const gpu::GpuSettings& settings,
                              const std::string& gpu) {
  const gpu::SmSettings& sm = settings.sm;
  const ptx::Kernel& kernel = *request.kernel;
  const auto refuse = [&](const Objection& objection) {
    if (!objection) return;
    throw MachineFault(FaultKind::invalid_launch, gpu,
                       fmt::format("kernel {}: {}", kernel.name, *objection));
  };
  refuse(object_to_geometry(request));
  refuse(object_to_clusters(request, settings));

  gpu::KernelShape shape = shape_of(request, sm);
  refuse(object_to_needs(shape, sm));
  return shape;
}

void check_launch(const gpu::KernelShape& shape, const gpu::SmSettings& sm,
                  const std::string& gpu) {
  if (gpu::SmResources::of_sm(sm).room_for(gpu::SmResources::of_block(sm, shape)) > 0) return;
  throw MachineFault(
      FaultKind::invalid_launch, gpu,
      fmt::format("kernel {}: a block of {} threads, with {} registers each and {} of shared "
                  "memory, does not fit an SM; the trace is of a larger GPU",
                  shape.name, shape.block_threads, shape.thread_registers,
                  format_bytes(shape.shared_bytes)));
}

}  // namespace uvasim::driver
