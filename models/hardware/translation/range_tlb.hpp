#pragma once

#include <cstdint>
#include <list>
#include <optional>

#include "models/hardware/common/context.hpp"
#include "models/hardware/translation/page_table.hpp"

namespace uvasim {

/// Holds whole ranges of adjacent pages, and so answers a TLB's misses without a walk. It is fully
/// associative and LRU, and is filled beside a walk at no cost.
class RangeTlb {
 public:
  RangeTlb(const Context& context, std::uint32_t entries) : entries_(entries) {
    if (entries == 0) return;
    context.add_statistic("hits", hits_, "Misses that a range answered");
    context.add_statistic("misses", misses_, "Misses that went on to a walk");
  }

  std::optional<Translation> find(SpaceId space, VirtualAddress address) {
    const auto entry = entry_for(space, address);
    if (entry == held_.end()) {
      ++misses_;
      return std::nullopt;
    }
    ++hits_;
    held_.splice(held_.begin(), held_, entry);
    return entry->range.page_at(address);
  }

  void learn(const PageTable& table, VirtualAddress address) {
    if (entries_ == 0 || entry_for(table.id(), address) != held_.end()) return;
    const std::optional<PageRange> range = table.ranges().find(address);
    if (!range || range->bytes < least_pages * range->first.page_size()) return;
    invalidate(table.id(), range->start, range->bytes);  // it may have grown
    if (held_.size() == entries_) held_.pop_back();
    held_.push_front({table.id(), *range});
  }

  void invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes) {
    held_.remove_if([&](const Entry& entry) {
      return entry.space == space && entry.range.start < address + bytes &&
             address < entry.range.end();
    });
  }

 private:
  // Shorter ranges would only push out the ones that matter.
  static constexpr std::uint64_t least_pages = 8;

  struct Entry {
    SpaceId space = 0;
    PageRange range;
  };

  std::list<Entry>::iterator entry_for(SpaceId space, VirtualAddress address) {
    return std::ranges::find_if(held_, [&](const Entry& entry) {
      return entry.space == space && entry.range.contains(address);
    });
  }

  std::uint32_t entries_;
  std::list<Entry> held_;  // the last used first
  Counter hits_ = 0;
  Counter misses_ = 0;
};

}  // namespace uvasim
