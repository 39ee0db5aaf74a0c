#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "models/hardware/translation/page_table.hpp"

namespace uvasim {

/// Widens the page that a walk has found to the largest aligned group, of up to `most_pages`,
/// whose frames are adjacent too. Only the entries in the cache line that it read can be seen.
inline Translation coalesce(const PageTable& table, VirtualAddress address, const Translation& page,
                            std::uint32_t most_pages) {
  if (most_pages == 1) return page;
  const std::optional<PageRange> range = table.ranges().find(address);
  if (!range) return page;
  for (std::uint64_t pages = std::min(most_pages, table.format().pages_per_line(page.page_bits));
       pages > 1; pages /= 2) {
    const std::uint64_t size = pages * page.page_size();
    const VirtualAddress start = address.page_start(size);
    if (range->contains(start) && range->contains(start + (size - 1))) {
      return {range->page_at(start).frame, static_cast<std::uint8_t>(std::countr_zero(size)),
              page.writable};
    }
  }
  return page;
}

}  // namespace uvasim
