#pragma once

#include <algorithm>
#include <boost/icl/interval_set.hpp>
#include <boost/icl/right_open_interval.hpp>
#include <cstdint>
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
  void add(PageRange range) {
    if (!contains(range)) set_ += interval_of(range);
  }
  void remove(PageRange range) { set_ -= interval_of(range); }
  bool contains(PageRange range) const { return boost::icl::contains(set_, interval_of(range)); }

  /// The parts of `range` that are in the set, and those that are not.
  std::vector<PageRange> present(PageRange range) const {
    return listed(set_ & interval_of(range));
  }
  std::vector<PageRange> absent(PageRange range) const {
    return listed(Set(interval_of(range)) - (set_ & interval_of(range)));
  }
  /// In order, and joined across gaps of up to `gap` pages.
  std::vector<PageRange> ranges(std::uint64_t gap = 0) const { return listed(set_, gap); }

 private:
  using Interval = boost::icl::right_open_interval<std::uint64_t>;
  using Set = boost::icl::interval_set<std::uint64_t, std::less, Interval>;

  static Interval interval_of(PageRange range) { return {range.first, range.end}; }
  static std::vector<PageRange> listed(const Set& set, std::uint64_t gap = 0) {
    std::vector<PageRange> joined;
    for (const Interval& part : set) {
      if (joined.empty() || part.lower() - joined.back().end > gap)
        joined.push_back({part.lower()});
      joined.back().end = part.upper();
    }
    return joined;
  }

  Set set_;
};

}  // namespace uvasim::trace
