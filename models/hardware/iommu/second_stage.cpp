#include "models/hardware/iommu/second_stage.hpp"

#include <utility>

namespace uvasim {

void SecondStageSettings::declare(SettingsDeclarer& declarer) {
  declare_page_size(declarer, "page_size", page_size, "Of the hypervisor's table");
  declarer.group("tlb", tlb);
  declarer.count("walk_cache.entries", cache_entries, {0, 1 << 16},
                 "The hypervisor's tables whose place is remembered, for each level");
}

SecondStage::SecondStage(const Context& context, const SecondStageSettings& settings,
                         TableMemory host, ReadTime read_time)
    : page_size_(settings.page_size),
      table_(0, host.bytes, host.frames),
      tlb_(context / "tlb", settings.tlb),
      cache_(settings.cache_entries),
      read_time_(std::move(read_time)),
      witness_(context) {
  counters_.add_to(context / "tlb");
  context.add_statistic("walk_reads", entries_read_, "Entries read from the hypervisor's table");
}

Time SecondStage::time_to_translate(PhysicalAddress guest_address) {
  const VirtualAddress address{guest_address.value};
  if (tlb_.find(table_.id(), address) != nullptr) {
    ++counters_.hits;
    return Time::zero();
  }
  ++counters_.misses;
  // Entries are made as they are first needed, to spare the host a table for all of memory.
  table_.map(address.page_start(page_size_), guest_address.page_start(page_size_), page_size_,
             page_size_);

  Time time{};
  const std::size_t mark = witness_.mark();
  const Counter read_before = entries_read_;
  for (WalkCache::Position at = cache_.start_of(table_, address);;) {
    ++entries_read_;
    time += read_time_(table_.format().entry_address(at, address));
    const TableFormat::Entry entry = table_.format().read(at, address);
    if (!entry.next) {
      tlb_.insert(table_.id(), address, {*entry.page});
      witness_.take_back(mark);
      witness_.note(time, "reads {} of the hypervisor's entries for {:#x}",
                    entries_read_ - read_before, address.value);
      return time;
    }
    at = *entry.next;
    cache_.remember(table_, address, at);
  }
}

}  // namespace uvasim
