#pragma once

#include <array>
#include <cstdint>

#include "models/frontends/cuda/api/refusal.hpp"

// Structs of CUDA's public API, as programs lay them out.
namespace uvasim::runtime {

/// A pointer into the program, and a size_t.
using Address = std::uint64_t;
using Size = std::uint64_t;

struct Extent3 {
  Size width = 0;
  Size height = 0;
  Size depth = 0;
};

struct Position {
  Size x = 0;
  Size y = 0;
  Size z = 0;
};

struct PitchedPointer {
  Address pointer = 0;
  Size pitch = 0;
  Size width = 0;
  Size height = 0;
};

struct ChannelFormat {
  std::array<int, 4> bits{};
  int kind = 0;
};

/// Throws unless it has 1, 2 or 4 equal channels of integers or reals.
inline Size texel_bytes_of(const ChannelFormat& format) {
  const auto [x, y, z, w] = format.bits;
  const bool has_channels = (y == 0 || y == x) && z == w && (z == 0 || (z == x && y == x));
  const bool has_type =
      format.kind >= 0 && format.kind <= 2 && (x == 32 || x == 16 || (x == 8 && format.kind != 2));
  require(has_channels && has_type, Error::invalid_channel_descriptor);
  return static_cast<Size>(x + y + z + w) / 8;
}

struct ResourceDescription {
  enum Type : std::uint8_t { array, mipmap, linear, pitched };

  unsigned type = array;
  std::uint64_t object = 0;  // a handle, or for the last two types a pointer
  ChannelFormat format;
  Size width = 0;  // in bytes if linear
  Size height = 0;
  Size pitch = 0;
};

struct SamplingDescription {
  std::array<unsigned, 3> address_modes{};
  int is_linear = 0;
  int normalises_reads = 0;
  int is_srgb = 0;
  std::array<float, 4> border{};
  int normalises_coordinates = 0;
  unsigned max_anisotropy = 0;
  int is_linear_between_levels = 0;
  float level_bias = 0;
  float min_level = 0;
  float max_level = 0;
};

struct MemoryLocation {
  static constexpr int device = 1;
  static constexpr int host = 2;
  static constexpr int last_type = 4;  // those from `host` on are kinds of host memory

  int type = 0;
  int id = 0;
};

/// cudaCpuDeviceId and cudaInvalidDeviceId.
inline constexpr int cpu_ordinal = -1;
inline constexpr int no_ordinal = -2;

/// A cudaArray_t, whose texels lie row by row in a device's memory.
struct Array {
  ChannelFormat format;
  Extent3 extent;  // as it was asked for
  unsigned flags = 0;
  std::size_t device = 0;
  Size texel_bytes = 0;
  PitchedPointer texels;  // its width is in bytes
};

}  // namespace uvasim::runtime
