#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace uvasim {

/// What a fill writes to each aligned word.
struct FillPattern {
  std::uint32_t word = 0;

  /// An element has 1, 2 or 4 bytes.
  static constexpr FillPattern of(std::uint32_t element, std::uint64_t bytes = 1) {
    return {bytes == 1   ? (element & 0xFFU) * 0x0101'0101U
            : bytes == 2 ? (element & 0xFFFFU) * 0x0001'0001U
                         : element};
  }
  std::uint8_t byte_at(std::uint64_t address) const {
    return static_cast<std::uint8_t>(word >> address % 4 * 8);
  }

  void write(std::span<std::byte> out, std::uint64_t address) const {
    if (word == of(word).word) {
      std::ranges::fill(out, std::byte{byte_at(0)});
    } else {
      for (std::byte& each : out) each = std::byte{byte_at(address++)};
    }
  }
};

}  // namespace uvasim
