#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

#include "tools/analysis/inspect/checks/stamp.hpp"

namespace uvasim::inspect {

/// Remembers of each byte of a memory its last write and two other accesses. A page has a cell for
/// each piece as large as its smallest access, and only the planes that it needs.
///
/// A Judge has `is_surely_before(stamp)`, which is quick and may miss an ordering, and
/// `compare(stamp, offset)`, which gets each earlier access that conflicts with the new one.
class Shadow {
 public:
  explicit Shadow(std::uint64_t bytes);

  void clear();

  template <class Judge>
  void access(std::uint64_t offset, std::uint64_t bytes, const Stamp& stamp, Judge& judge) {
    for (const std::uint64_t end = offset + bytes; offset < end;) {
      const std::uint64_t start = offset - offset % page_bytes;
      const std::uint64_t stop = std::min(end, start + page_bytes);
      Page& page = page_at(offset);
      if (((offset | stop) & ((1U << page.cell_bits) - 1)) != 0)
        page.split(std::countr_zero(offset | stop));
      for (std::uint64_t at = offset; at < stop; at += 1U << page.cell_bits) {
        page.access((at - start) >> page.cell_bits, at, stamp, judge);
      }
      if (stop - offset == page_bytes && stamp.writes()) page = {.writes = {stamp}};
      offset = stop;
    }
  }

 private:
  static constexpr int page_bits = 12;
  static constexpr std::uint64_t page_bytes = 1U << page_bits;
  static constexpr std::uint64_t chunk_pages = 16;

  struct Page {
    using Plane = std::vector<Stamp>;

    Plane writes;
    std::array<Plane, 2> others;
    int cell_bits = page_bits;

    void split(int finer_bits);
    Stamp& cell_of(Plane& plane, std::size_t cell) const {
      if (plane.empty()) plane.resize(page_bytes >> cell_bits);
      return plane[cell];
    }

    template <class Judge>
    void access(std::size_t cell, std::uint64_t offset, const Stamp& stamp, Judge& judge) {
      if (!writes.empty() && writes[cell].group != 0) judge.compare(writes[cell], offset);
      const bool is_plain_write = stamp.writes() && stamp.strength == Strength::weak;
      for (Plane& plane : others) {
        if (plane.empty() || plane[cell].group == 0) continue;
        if (stamp.writes() || plane[cell].writes()) judge.compare(plane[cell], offset);
        if (is_plain_write) plane[cell] = {};
      }
      if (!stamp.writes()) return keep(cell, stamp, judge);
      // Other strong writes need not follow this one, so they must still meet what it replaces.
      Stamp& last = cell_of(writes, cell);
      if (last.group != 0 && last.strength < stamp.strength) keep(cell, last, judge);
      last = stamp;
    }

    /// Of three concurrent accesses, the two that are furthest apart race with the most others.
    template <class Judge>
    void keep(std::size_t cell, const Stamp& stamp, Judge& judge) {
      Stamp& first = cell_of(others[0], cell);
      if (first.group == 0 || judge.is_surely_before(first)) {
        first = stamp;
        return;
      }
      Stamp& second = cell_of(others[1], cell);
      const auto distance = [&first](const Stamp& other) {
        return other.group != first.group ? 2 : other.warp() != first.warp() ? 1 : 0;
      };
      if (second.group == 0 || distance(stamp) >= distance(second) ||
          judge.is_surely_before(second)) {
        second = stamp;
      }
    }
  };
  using Chunk = std::array<Page, chunk_pages>;

  Page& page_at(std::uint64_t offset) {
    std::unique_ptr<Chunk>& chunk = chunks_[offset / page_bytes / chunk_pages];
    if (!chunk) chunk = std::make_unique<Chunk>();
    return (*chunk)[offset / page_bytes % chunk_pages];
  }

  std::vector<std::unique_ptr<Chunk>> chunks_;
};

}  // namespace uvasim::inspect
