#pragma once

#include <cstdint>
#include <iterator>
#include <map>
#include <optional>

#include "models/hardware/translation/translation.hpp"

namespace uvasim {

/// Pages of one size that are adjacent both virtually and physically.
struct PageRange {
  VirtualAddress start;
  std::uint64_t bytes = 0;
  Translation first;

  VirtualAddress end() const { return start + bytes; }
  bool contains(VirtualAddress address) const { return start <= address && address < end(); }
  Translation page_at(VirtualAddress address) const {
    return {first.frame + (address.page_start(first.page_size()) - start), first.page_bits,
            first.writable};
  }
};

/// What the OS knows of the longest such ranges in a page table.
class RangeTable {
 public:
  void add(PageRange range) {
    remove(range.start, range.bytes);
    if (const auto after = by_start_.find(range.end());
        after != by_start_.end() && continues(range, after->second)) {
      range.bytes += after->second.bytes;
      by_start_.erase(after);
    }
    const auto next = by_start_.lower_bound(range.start);
    if (next != by_start_.begin() && continues(std::prev(next)->second, range)) {
      std::prev(next)->second.bytes += range.bytes;
    } else {
      by_start_.emplace_hint(next, range.start, range);
    }
  }

  /// Removes every page that the bytes touch.
  void remove(VirtualAddress address, std::uint64_t bytes) {
    const VirtualAddress end = address + bytes;
    for (auto after = by_start_.lower_bound(end);
         after != by_start_.begin() && address < std::prev(after)->second.end();) {
      const PageRange range = by_start_.extract(std::prev(after)).mapped();
      const VirtualAddress head_end = address.page_start(range.first.page_size());
      const VirtualAddress tail{round_up(end.value, range.first.page_size())};
      if (tail < range.end()) {
        after = by_start_.emplace_hint(after, tail,
                                       PageRange{tail, range.end() - tail, range.page_at(tail)});
      }
      if (range.start < head_end)
        by_start_[range.start] = {range.start, head_end - range.start, range.first};
    }
  }

  std::optional<PageRange> find(VirtualAddress address) const {
    const auto after = by_start_.upper_bound(address);
    if (after == by_start_.begin() || !std::prev(after)->second.contains(address))
      return std::nullopt;
    return std::prev(after)->second;
  }

 private:
  static bool continues(const PageRange& first, const PageRange& second) {
    return first.end() == second.start && first.first.frame + first.bytes == second.first.frame &&
           first.first.page_bits == second.first.page_bits &&
           first.first.writable == second.first.writable;
  }

  std::map<VirtualAddress, PageRange> by_start_;
};

}  // namespace uvasim
