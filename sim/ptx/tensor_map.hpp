#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace uvasim::ptx {

/// What bulk copies know of a tensor. CUDA keeps the layout to itself, so this one is ours. As on
/// the chip, sizes are held less one, so that a kernel can build a map from zeros.
struct TensorMap {
  static constexpr unsigned max_rank = 5;
  /// As tensormap.replace numbers them.
  // clang-format off
  enum class Element : std::uint8_t {
    uint8, uint16, uint32, int32, uint64, int64, f16, f32, f32_ftz, f64, bf16, tf32, tf32_ftz
  };
  // clang-format on
  template <class T>
  using ByDimension = std::array<T, max_rank>;  // the innermost first

  std::uint64_t address = 0;
  std::array<std::uint64_t, max_rank - 1> strides{};  // in bytes, from the second dimension on
  ByDimension<std::uint32_t> last_index{};
  ByDimension<std::uint8_t> last_in_box{};
  ByDimension<std::uint8_t> skipped{};  // between two indices that are taken
  std::uint8_t last_dimension = 0;
  Element element = Element::uint8;
  std::uint8_t interleave = 0;
  std::uint8_t swizzle = 0;  // over 16 << this many bytes
  std::uint8_t fills_nan = 0;

  // A map of pixels has channels, up to three dimensions of space, and images. Its box is a
  // column of pixels, taken row by row from between two corners.
  std::uint8_t is_of_pixels = 0;
  std::uint16_t last_pixel = 0;
  std::array<std::int16_t, 3> lower{};
  std::array<std::int16_t, 3> upper{};  // from the tensor's last corner
  std::array<std::uint8_t, 38> unused{};

  unsigned rank() const { return last_dimension + 1U; }
  unsigned element_bytes() const;
  /// Of a box, along the first dimension.
  unsigned row_bytes() const { return (last_in_box[0] + 1U) * element_bytes(); }
  /// Why the chip would not take it.
  std::optional<std::string> objection() const;
};
static_assert(sizeof(TensorMap) == 128);

/// Where shared memory holds a byte, if pieces of 16 are swizzled over `span` bytes.
constexpr std::uint32_t swizzled(std::uint32_t offset, std::uint32_t span,
                                 std::uint32_t phase = 0) {
  return offset ^ ((offset / 128 - phase) * 16 & (span - 16));
}

}  // namespace uvasim::ptx
