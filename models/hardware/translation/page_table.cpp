#include "models/hardware/translation/page_table.hpp"

#include <bit>

namespace uvasim {

void TableSettings::declare(SettingsDeclarer& declarer) {
  declarer.choice("format", format, TableFormats::names(), "How the table lies in memory");
  TableFormats::declare_settings(declarer, custom);
  declarer.count("levels", levels, {2, 5},
                 "Of a radix table; below 4, pairs of levels are flattened into one");
  declarer.count("buckets", buckets, {1, 1 << 22},
                 "Of a hashed table; each holds four neighbouring pages");
  declarer.flag("promotion", promotion,
                "Maps small pages as one of 2 MiB wherever their frames allow");
}

PageTable::PageTable(SpaceId id, ByteStore& memory, RangeAllocator& frames,
                     const TableSettings& settings, const std::optional<Context>& owner)
    : id_(id),
      promotes_(settings.promotion),
      format_(TableFormats::make_for(
          {owner ? std::optional(*owner / "page_table") : owner, settings.custom}, settings.format,
          settings, {memory, frames})) {}

void PageTable::map(VirtualAddress address, PhysicalAddress target, std::uint64_t bytes,
                    std::uint64_t max_page_size, bool writable) {
  const auto largest_page_at = [&](std::uint64_t offset) {
    std::uint64_t largest = base_page_size;
    for (const std::uint64_t size : page_sizes) {
      if (size == 16 * KiB && size != max_page_size) continue;  // a granule, and no part of others
      const bool is_allowed = size <= max_page_size || (promotes_ && size == promoted_page_size);
      if (is_allowed && size <= bytes - offset && (address + offset).offset_in(size) == 0 &&
          (target + offset).offset_in(size) == 0) {
        largest = size;
      }
    }
    return largest;
  };
  for (std::uint64_t done = 0; done < bytes;) {
    const std::uint64_t size = largest_page_at(done);
    PageRange range{address + done,
                    0,
                    {target + done, static_cast<std::uint8_t>(std::countr_zero(size)), writable}};
    for (; done < bytes && largest_page_at(done) == size; done += size, range.bytes += size) {
      format_->add(address + done, range.page_at(address + done));
    }
    ranges_.add(range);
  }
}

void PageTable::unmap(VirtualAddress address, std::uint64_t bytes, bool keeps_tables) {
  if (bytes == 0) return;
  format_->remove(address, bytes, keeps_tables);
  ranges_.remove(address, bytes);
}

std::optional<Translation> PageTable::look_up(VirtualAddress address) const {
  if (!in_reach(address)) return std::nullopt;
  TableFormat::Entry entry{.next = format_->start_of(address)};
  for (std::uint32_t reads = 0; entry.next; ++reads) {
    constexpr std::uint32_t longest_walk = 1 << 22;  // only a program's own format can go round
    if (reads == longest_walk)
      throw InputError({}, "the page table's walk for {:#x} never ends", address.value);
    entry = format_->read(*entry.next, address);
  }
  return entry.page;
}

}  // namespace uvasim
