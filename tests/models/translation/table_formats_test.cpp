#include <catch2/catch.hpp>
#include <map>

#include "models/hardware/memory/extent.hpp"
#include "models/hardware/translation/page_table.hpp"
#include "sim/base/random.hpp"

namespace uvasim {

TEST_CASE("Every table format, and the ranges beside it, agree with a plain map") {
  const TableSettings settings =
      GENERATE(TableSettings{.levels = 2}, TableSettings{.levels = 3}, TableSettings{},
               TableSettings{.levels = 5}, TableSettings{.promotion = true},
               TableSettings{.format = "hashed"}, TableSettings{.format = "hashed", .buckets = 3});
  CAPTURE(settings.format, settings.levels, settings.buckets, settings.promotion);
  PhysicalMemory memory({0}, GiB);
  RangeAllocator frames(0, GiB);
  PageTable table(0, memory, frames, settings);

  // Slots of 4 MiB that straddle a boundary between the root's entries.
  constexpr std::uint64_t slot_bytes = 4 * MiB;
  constexpr VirtualAddress first{512 * GiB - 4 * slot_bytes};
  std::map<std::uint64_t, Extent> mapped;
  Random random(1);
  for (int round = 0; round < 60; ++round) {
    const std::uint64_t slot = random.below(8);
    if (mapped.erase(slot) > 0) {
      table.unmap(first + slot * slot_bytes, slot_bytes);
    } else {
      const std::uint64_t page_size = page_sizes.at(random.below(3));
      const Extent target{{TiB + random.below(4) * page_size},
                          (1 + random.below(slot_bytes / page_size)) * page_size};
      table.map(first + slot * slot_bytes, target.address, target.bytes, page_size);
      mapped[slot] = target;
    }
    for (int probe = 0; probe < 40; ++probe) {
      const std::uint64_t offset = random.below(8 * slot_bytes);
      const auto expected = mapped.find(offset / slot_bytes);
      const auto page = table.look_up(first + offset);
      const auto range = table.ranges().find(first + offset);
      REQUIRE(page.has_value() ==
              (expected != mapped.end() && offset % slot_bytes < expected->second.bytes));
      REQUIRE(range.has_value() == page.has_value());
      if (!page) continue;
      REQUIRE(page->apply(first + offset) == expected->second.address + offset % slot_bytes);
      REQUIRE(range->page_at(first + offset).frame == page->frame);
    }
  }
}

TEST_CASE("Ranges join when both addresses continue, and split when pages leave") {
  PhysicalMemory memory({0}, GiB);
  RangeAllocator frames(0, GiB);
  PageTable table(0, memory, frames);
  const auto pages_around = [&](std::uint64_t page) {
    const auto range = table.ranges().find({page * base_page_size});
    return range ? range->bytes / base_page_size : 0;
  };
  for (const std::uint64_t page : {0, 2, 1, 4, 3})
    table.map({page * base_page_size}, {GiB + page * base_page_size}, base_page_size,
              base_page_size);
  table.map({5 * base_page_size}, {2 * GiB}, base_page_size, base_page_size);
  CHECK(pages_around(0) == 5);
  CHECK(pages_around(5) == 1);
  table.unmap({base_page_size}, base_page_size);
  CHECK(std::array{pages_around(0), pages_around(1), pages_around(4)} ==
        std::array<std::uint64_t, 3>{1, 0, 3});
}

}  // namespace uvasim
