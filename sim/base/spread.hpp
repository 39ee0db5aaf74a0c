#pragma once

#include <cstdint>

namespace uvasim {

/// Deals numbers out over `places` as hardware's address hashes do: any regular stride lands
/// almost evenly. This is Fibonacci hashing.
constexpr std::uint32_t spread(std::uint64_t number, std::uint32_t places) {
  return static_cast<std::uint32_t>((number * 0x9E3779B97F4A7C15 >> 32) * places >> 32);
}

}  // namespace uvasim
