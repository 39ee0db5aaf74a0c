#include "sim/ptx/async/tensor_boxes.hpp"

#include <algorithm>

#include "sim/base/units.hpp"

namespace uvasim::ptx {
namespace {

using Indices = TensorMap::ByDimension<std::int64_t>;

std::uint32_t pitch_of(const TensorMap& map) {
  return map.swizzle != 0 ? 16U << map.swizzle : map.row_bytes();
}

std::uint64_t rows_of(const TensorMap& map) {
  if (map.is_of_pixels != 0) return map.last_pixel + 1U;
  std::uint64_t rows = 1;
  for (unsigned dimension = 1; dimension < map.rank(); ++dimension)
    rows *= map.last_in_box[dimension] / (map.skipped[dimension] + 1U) + 1;
  return rows;
}

/// Counts up like an odometer, whose last wheel has no end.
void go_to_next_row(const TensorMap& map, const BoxPlace& place, Indices& at) {
  for (unsigned dimension = 1; dimension < map.rank(); ++dimension) {
    at[dimension] += map.skipped[dimension] + 1;
    if (dimension + 1 == map.rank()) return;
    const std::int64_t first =
        place.is_of_pixels ? map.lower[dimension - 1] : place.start[dimension];
    const std::int64_t last =
        place.is_of_pixels ? std::int64_t{map.last_index[dimension]} + map.upper[dimension - 1]
                           : first + map.last_in_box[dimension];
    if (at[dimension] <= last) return;
    at[dimension] = first;
  }
}

std::optional<std::uint64_t> address_of_row(const TensorMap& map, const BoxPlace& place,
                                            const Indices& at) {
  std::uint64_t address = map.address;
  for (unsigned dimension = 1; dimension < map.rank(); ++dimension) {
    const std::int64_t index =
        at[dimension] + (dimension + 1 < map.rank() ? place.shifts[dimension - 1] : 0);
    if (index < 0 || index > map.last_index[dimension]) return std::nullopt;
    address += static_cast<std::uint64_t>(index) * map.strides[dimension - 1];
  }
  return address;
}

}  // namespace

std::uint64_t room_of_box(const TensorMap& map) { return rows_of(map) * pitch_of(map); }

BoxParts parts_of_box(const TensorMap& map, const BoxPlace& place, bool is_stored) {
  const std::int64_t element = map.element_bytes();
  const std::int64_t start = place.start[0] * element;
  const std::int64_t first = std::max<std::int64_t>(start, 0);
  const std::int64_t end =
      std::min(start + map.row_bytes(), (map.last_index[0] + std::int64_t{1}) * element);
  const auto within = static_cast<std::uint64_t>(std::max<std::int64_t>(end - first, 0));
  const auto bytes =
      static_cast<std::uint32_t>(round_up(within, is_stored ? BoxParts::whole_piece : 1));
  const std::uint32_t rest = bytes % BoxParts::whole_piece;
  const auto rows = static_cast<std::uint32_t>(rows_of(map));

  BoxParts parts{.bytes = rows * map.row_bytes()};
  std::vector<BoxParts::Run> ends;
  Indices at;
  std::ranges::copy(place.start, at.begin());
  for (std::uint32_t row = 0; row < rows; ++row, go_to_next_row(map, place, at)) {
    const std::optional<std::uint64_t> address = address_of_row(map, place, at);
    if (!address || bytes < map.row_bytes()) parts.cut_rows.push_back(row * pitch_of(map));
    if (!address) continue;
    const BoxParts::Run run{*address + static_cast<std::uint64_t>(first),
                            row * pitch_of(map) + static_cast<std::uint32_t>(first - start),
                            bytes - rest};
    if (run.bytes > 0) parts.inside.push_back(run);
    if (rest > 0)
      ends.push_back({run.address + run.bytes, run.offset + run.bytes, rest, map.element_bytes()});
  }
  parts.inside.insert(parts.inside.end(), ends.begin(), ends.end());
  return parts;
}

}  // namespace uvasim::ptx
