#pragma once

#include <functional>

#include "models/hardware/common/context.hpp"
#include "models/hardware/memory/range_allocator.hpp"
#include "models/hardware/translation/tlb.hpp"

namespace uvasim {

/// Entries of the table of devices, or of PASIDs. A miss reads a directory and then the entry.
class ContextCache {
 public:
  using ReadTime = std::function<Time(PhysicalAddress)>;

  ContextCache(const Context& context, std::uint32_t entries, RangeAllocator& frames,
               ReadTime read_time)
      : held_({.entries = entries}, 0),
        room_(entries),
        frames_(frames),
        read_time_(std::move(read_time)),
        witness_(context) {
    context.add_statistic("misses", misses_, "Look-ups that had to read the table");
  }

  /// An entry that the OS has just written is taken to be there.
  void add(std::uint64_t number) {
    held_.insert(0, key_of(number), {{.page_bits = base_page_bits}});
    ++known_;
  }

  /// For a look-up at `time`.
  Time wait_for(std::uint64_t number, Time time) {
    if (known_ <= room_) return {};
    if (const Tlb::Entry* entry = held_.find(0, key_of(number)))
      return std::max(Time(entry->usable_from) - time, Time::zero());
    ++misses_;
    if (!table_) table_ = {frames_.allocate(table_bytes, base_page_size).value()};
    const Time wait = read_time_(*table_ + number / 64 * 8 % base_page_size) +
                      read_time_(*table_ + base_page_size + number * 64 % (table_bytes / 2));
    witness_.note(wait, "miss: reads the entry from its table");
    held_.insert(0, key_of(number),
                 {{.page_bits = base_page_bits}, static_cast<Cycle>((time + wait).count())});
    return wait;
  }

 private:
  static constexpr std::uint64_t table_bytes = 256 * KiB;
  static VirtualAddress key_of(std::uint64_t number) { return {number << base_page_bits}; }

  Tlb held_;  // whose `usable_from` is a time
  std::uint32_t room_;
  std::uint64_t known_ = 0;
  RangeAllocator& frames_;
  ReadTime read_time_;
  std::optional<PhysicalAddress> table_;
  Witness witness_;
  Counter misses_ = 0;
};

}  // namespace uvasim
