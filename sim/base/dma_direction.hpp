#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace uvasim {

/// Which way the data of a mapping for DMA goes.
enum class DmaDirection : std::uint8_t { to_device, from_device, both };

inline constexpr std::array<std::string_view, 3> dma_direction_names{"to_device", "from_device",
                                                                     "both"};

constexpr std::string_view name_of(DmaDirection direction) {
  return dma_direction_names.at(static_cast<std::size_t>(direction));
}

}  // namespace uvasim
