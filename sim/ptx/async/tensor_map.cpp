#include "sim/ptx/tensor_map.hpp"

#include <fmt/core.h>

namespace uvasim::ptx {

unsigned TensorMap::element_bytes() const {
  constexpr std::array<std::uint8_t, 13> bytes{1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2, 4, 4};
  return bytes.at(static_cast<std::size_t>(element));
}

std::optional<std::string> TensorMap::objection() const {
  if (rank() > max_rank || element > Element::tf32_ftz || swizzle > 3 || interleave > 2)
    return "its rank, type, swizzle or layout is none that exists";
  if (interleave != 0) return "interleaved layouts are not supported";
  if (address % 16 != 0) return fmt::format("its address, {:#x}, is no multiple of 16", address);
  for (unsigned dimension = 1; dimension < rank(); ++dimension) {
    const std::uint64_t stride = strides.at(dimension - 1);
    if (stride % 16 != 0 || stride >> 40 != 0)
      return fmt::format("a stride of {} bytes is no multiple of 16 below 1 TiB", stride);
    if (skipped.at(dimension) >= 8) return "a step is more than 8";
  }
  if (row_bytes() % 16 != 0)
    return fmt::format("a row of its box has {} bytes, which is no multiple of 16", row_bytes());
  if (swizzle != 0 && row_bytes() > 16U << swizzle)
    return fmt::format("a row of its box has {} bytes, more than its swizzle's {}", row_bytes(),
                       16U << swizzle);
  if (fills_nan != 0 && element < Element::f16) return "integers cannot be NaN";
  if (is_of_pixels == 0) return std::nullopt;
  if (rank() < 3 || last_pixel >= 1024)
    return "a map of pixels has 3 to 5 dimensions, and up to 1024 in a box";
  for (unsigned axis = 0; axis + 2 < rank(); ++axis) {
    if (lower.at(axis) > std::int64_t{last_index.at(axis + 1)} + upper.at(axis))
      return "no pixel lies between its corners";
  }
  return std::nullopt;
}

}  // namespace uvasim::ptx
