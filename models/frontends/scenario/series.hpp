#pragma once

#include <algorithm>

#include "models/driver/placement/ranges.hpp"
#include "models/hardware/cpu/cpu_settings.hpp"
#include "sim/formats/scenario/steps.hpp"

namespace uvasim::frontend {

inline std::uint64_t offset_of(const scenario::Pointer& pointer) {
  return static_cast<std::uint64_t>(pointer.offset);
}

/// Where a chase goes cannot be told, so it stands for all of any buffer.
inline constexpr driver::AccessSeries anywhere{0, 1024 * TiB, 1024 * TiB, 1024 * TiB, 1};

inline driver::AccessSeries series_of(const scenario::HostAccess& access, std::uint64_t seed) {
  if (access.pattern == scenario::Pattern::chase) return anywhere;
  const std::uint64_t stride = access.stride.value_or(cpu::line_bytes);
  const std::uint64_t places = ceil_div(access.bytes, stride);
  return {offset_of(access.at),
          access.bytes,
          stride,
          std::min<std::uint64_t>(stride, cpu::line_bytes),
          places == 0 ? 0 : access.count.value_or(places),
          access.pattern == scenario::Pattern::random ? std::optional(seed) : std::nullopt};
}

inline driver::AccessSeries series_of(const scenario::Dma& dma, std::uint64_t seed) {
  if (dma.pattern == scenario::Pattern::chase) return anywhere;
  return {offset_of(dma.at),
          round_down(dma.window, dma.size),
          dma.size,
          dma.size,
          dma.count,
          dma.pattern == scenario::Pattern::random ? std::optional(seed) : std::nullopt};
}

}  // namespace uvasim::frontend
