#pragma once

#include "models/driver/terms/requests.hpp"
#include "models/hardware/gpu/kernels/occupancy.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"

namespace uvasim::driver {

inline constexpr simt::Dim3 max_block{1024, 1024, 64};
inline constexpr simt::Dim3 max_grid{0x7FFF'FFFF, 65535, 65535};

/// What a launch would need of the SMs, whether or not they have it.
gpu::KernelShape shape_of(const LaunchRequest& request, const gpu::SmSettings& sm);

/// Why its clusters cannot be as they are.
std::optional<std::string> object_to_clusters(const LaunchRequest& request,
                                              const gpu::GpuSettings& settings);

/// What a launch needs of the SMs. Throws invalid_launch for what CUDA would refuse.
gpu::KernelShape check_launch(const LaunchRequest& request, const gpu::GpuSettings& settings,
                              const std::string& gpu);

/// The same for a kernel from a trace.
void check_launch(const gpu::KernelShape& shape, const gpu::SmSettings& sm, const std::string& gpu);

}  // namespace uvasim::driver
