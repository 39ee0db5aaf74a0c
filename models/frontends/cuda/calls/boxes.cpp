#include <algorithm>

#include "models/frontends/cuda/calls/transfers.hpp"

namespace uvasim::runtime {

CopyEnd end_within(const PitchedPointer& whole, Position at, Extent3 box) {
  const bool has_rows = box.height > 1 || box.depth > 1;
  require(!has_rows || at.x + box.width <= whole.pitch, Error::invalid_pitch_value);
  require(box.depth <= 1 || at.y + box.height <= whole.height);
  const Size slice = whole.pitch * whole.height;
  CopyEnd end{whole.pointer + at.z * slice + at.y * whole.pitch + at.x};
  const bool is_packed = box.width == whole.pitch && (box.depth <= 1 || box.height == whole.height);
  if (has_rows && !is_packed && box.height > 0)
    end.layout = {box.width, whole.pitch, box.height, slice};
  return end;
}

CopyEnd end_within(const Array& array, Position at, Extent3 box) {
  const auto fits = [](Size start, Size length, Size room) {
    return start <= room && length <= room - start;
  };
  require(fits(at.x, box.width, array.texels.width) &&
          fits(at.y, box.height, array.texels.height) &&
          fits(at.z, box.depth, std::max<Size>(array.extent.depth, 1)));
  CopyEnd end = end_within(array.texels, at, box);
  end.device = array.device;
  return end;
}

Fill fill_of_elements(Address start, Size pitch, std::uint32_t value, Size element_bytes,
                      Size width, Size height) {
  const Size row = product_of(width, element_bytes);
  require(start % element_bytes == 0 &&
          (height <= 1 || (row <= pitch && pitch % element_bytes == 0)));
  return {end_within(PitchedPointer{start, pitch, row, height}, {}, {row, height, 1}),
          FillPattern::of(value, element_bytes), product_of(row, height)};
}

// Where an array takes part, widths count its texels, and so does the position within it.
Copy copy_of(Caller& caller, const BoxCopy& box) {
  Extent3 extent = box.extent;
  const Handle any_array = box.from.array != 0 ? box.from.array : box.to.array;
  const Size unit = any_array != 0 ? caller.runtime.arrays.at(any_array)->texel_bytes : 1;
  extent.width = product_of(extent.width, unit);
  const auto end_of = [&](BoxCopy::End end) {
    require((end.array != 0) != (end.pointer.pointer != 0));
    if (end.array == 0) return end_within(end.pointer, end.position, extent);
    end.position.x *= unit;
    return end_within(*caller.runtime.arrays.at(end.array), end.position, extent);
  };
  return {end_of(box.to), end_of(box.from), product_of(extent.width, extent.height, extent.depth),
          box.kind};
}

}  // namespace uvasim::runtime
