#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

namespace uvasim::trace {

inline constexpr std::uint64_t page_bytes = 4096;

/// Page numbers, from `first` up to but without `end`.
struct PageRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;

  /// The pages that hold at least one of the bytes, which must not run past the last address.
  static PageRange around(std::uint64_t address, std::uint64_t bytes) {
    const std::uint64_t first = address / page_bytes;
    return {first, bytes == 0 ? first : (address + (bytes - 1)) / page_bytes + 1};
  }
  std::uint64_t address() const { return first * page_bytes; }
  std::uint64_t bytes() const { return (end - first) * page_bytes; }
  bool is_empty() const { return first >= end; }
  PageRange within(PageRange other) const {
    return {std::max(first, other.first), std::min(end, other.end)};
  }
};

/// A set of pages.
class Pages {
 public:
  void add(PageRange range);
  void remove(PageRange range);
  bool contains(PageRange range) const;

  /// The parts of `range` that are in the set, and those that are not.
  std::vector<PageRange> present(PageRange range) const;
  std::vector<PageRange> absent(PageRange range) const;
  /// In order, and joined across gaps of up to `gap` pages.
  std::vector<PageRange> ranges(std::uint64_t gap = 0) const;

 private:
  using Ends = std::map<std::uint64_t, std::uint64_t>;

  /// The first range that ends at `page` or later.
  Ends::const_iterator reaching(std::uint64_t page) const;

  Ends ends_;  // by first page; no two touch
};

}  // namespace uvasim::trace
