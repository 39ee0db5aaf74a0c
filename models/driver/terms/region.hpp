#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "models/driver/terms/allocation.hpp"

namespace uvasim::driver {

/// How the bytes of a 2-D or 3-D copy lie at one of its ends. Without a width they are adjacent.
struct Layout {
  std::uint64_t width = 0;
  std::uint64_t pitch = 0;
  std::uint64_t rows = 1;  // of a slice
  std::uint64_t slice_pitch = 0;

  /// Where the copy's nth byte is.
  std::uint64_t offset_of(std::uint64_t byte) const {
    if (width == 0) return byte;
    const std::uint64_t row = byte / width;
    return row / rows * slice_pitch + row % rows * pitch + byte % width;
  }
  std::uint64_t adjacent_from(std::uint64_t byte) const {
    return width == 0 ? std::numeric_limits<std::uint64_t>::max() : width - byte % width;
  }
  std::uint64_t span_of(std::uint64_t bytes) const {
    return bytes == 0 ? 0 : offset_of(bytes - 1) + 1;
  }
};

/// One end of a copy, from some byte of it on.
struct Region {
  Region(Place first, Layout shape = {})  // NOLINT(google-explicit-constructor)
      : start(std::move(first)), layout(shape) {}

  Place start;
  Layout layout;
  std::uint64_t skipped = 0;

  Region operator+(std::uint64_t bytes) const {
    Region rest = *this;
    rest.skipped += bytes;
    return rest;
  }
  Place place() const { return start + layout.offset_of(skipped); }
  std::uint64_t adjacent() const { return layout.adjacent_from(skipped); }
  Side owner() const { return start.allocation->owner(); }
};

/// Calls `visit(from, to, bytes)` for each run of bytes that are adjacent at both ends.
template <class Visit>
void for_each_row(Region from, Region to, std::uint64_t bytes, Visit visit) {
  do {
    const std::uint64_t run = std::min({bytes, from.adjacent(), to.adjacent()});
    visit(from.place(), to.place(), run);
    from.skipped += run;
    to.skipped += run;
    bytes -= run;
  } while (bytes > 0);
}

}  // namespace uvasim::driver
