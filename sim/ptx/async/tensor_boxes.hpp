#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/ptx/tensor_map.hpp"

namespace uvasim::ptx {

/// Which box of a tensor an instruction names.
struct BoxPlace {
  unsigned rank = 1;
  bool is_of_pixels = false;
  TensorMap::ByDimension<std::int32_t> start{};
  std::array<std::uint16_t, 3> shifts{};  // of each pixel, to the filter's tap
};

/// A box as runs of bytes. Offsets are from its start in shared memory, before any swizzle.
struct BoxParts {
  static constexpr std::uint32_t whole_piece = 16;

  struct Run {
    std::uint64_t address = 0;
    std::uint32_t offset = 0;
    std::uint32_t bytes = 0;
    std::uint32_t piece = whole_piece;  // less in the ends of rows, which come last
  };

  std::vector<Run> inside;
  std::vector<std::uint32_t> cut_rows;  // that lie outside the tensor in part or whole
  std::uint32_t bytes = 0;              // that count at an mbarrier
};

/// What a box takes of shared memory. A swizzled row takes its whole span.
std::uint64_t room_of_box(const TensorMap& map);
/// An H100 stores the last piece of a row whole, even where the tensor ends within it.
BoxParts parts_of_box(const TensorMap& map, const BoxPlace& place, bool is_stored);

}  // namespace uvasim::ptx
