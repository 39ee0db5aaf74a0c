#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "models/hardware/translation/tlb.hpp"
#include "tools/teaching/exercises/sheet.hpp"

namespace uvasim::exercises {
namespace {

constexpr std::uint32_t tlb_entries = 4;
constexpr std::uint32_t tlb_ways = 2;
constexpr std::size_t accesses_on_sheet = 12;

/// 'H' or 'M' for each access, to a TLB that starts empty.
std::string hits_and_misses(const std::vector<VirtualAddress>& accesses, std::uint32_t ways,
                            std::uint64_t page_size) {
  Tlb tlb({.entries = tlb_entries, .ways = ways, .replacement = "lru"}, 0);
  const Translation page{.page_bits = static_cast<std::uint8_t>(std::countr_zero(page_size))};
  std::string letters;
  for (const VirtualAddress address : accesses) {
    const bool is_hit = tlb.find(0, address) != nullptr;
    if (!is_hit) tlb.insert(0, address, {page});
    letters += is_hit ? 'H' : 'M';
  }
  return letters;
}

std::string page_numbers(const std::vector<VirtualAddress>& accesses, std::uint64_t page_size) {
  std::vector<std::uint64_t> numbers;
  for (const VirtualAddress address : accesses) numbers.push_back(address.value / page_size);
  return fmt::format("The page numbers are {:#x}.", fmt::join(numbers, ", "));
}

/// Goes round six pages, until the number of ways makes a difference.
std::vector<VirtualAddress> some_accesses(Random& random, std::uint64_t page_size) {
  while (true) {
    const std::uint64_t first_page = 16 * (1 + random.below(12));
    std::vector<std::uint64_t> pages(6);
    for (std::uint64_t& page : pages) page = first_page + random.below(48);
    std::vector<VirtualAddress> accesses(accesses_on_sheet);
    for (VirtualAddress& address : accesses) {
      address = {pages[random.below(pages.size())] * page_size};
      address = address + 4 * random.below(page_size / 4);
    }
    if (hits_and_misses(accesses, tlb_ways, page_size) != hits_and_misses(accesses, 0, page_size)) {
      return accesses;
    }
  }
}

}  // namespace

Sheet tlb_sheet(Random& random) {
  const std::uint64_t page_size = random.below(2) == 0 ? 4 * KiB : 64 * KiB;
  const std::uint64_t larger = page_size == 4 * KiB ? 64 * KiB : 2 * MiB;
  const std::vector<VirtualAddress> accesses = some_accesses(random, page_size);

  view::Table table{{{"access", true}, {"address"}}};
  for (const VirtualAddress address : accesses) {
    table.rows.push_back(
        {{std::to_string(table.rows.size() + 1), fmt::format("{:#x}", address.value)}});
  }
  const view::Paragraph rules{fmt::format(
      "A TLB has {} entries, in 2 sets of {} ways, and starts empty. Pages have {}. Pages with "
      "even numbers go to one set, and odd ones to the other. A miss in a full set replaces the "
      "entry that was used least recently.",
      tlb_entries, tlb_ways, format_bytes(page_size))};

  const std::string pages = page_numbers(accesses, page_size);
  const std::string with_larger = hits_and_misses(accesses, tlb_ways, larger);
  return {
      {"The TLB and the accesses", {rules, table}},
      {{"How many bytes can this TLB translate without a miss, at most?",
        std::to_string(tlb_entries * page_size), "Each entry holds one page.",
        fmt::format("That is {} times {}.", tlb_entries, page_size)},
       {"Which accesses hit? Write H or M for each, as in MMHM...",
        hits_and_misses(accesses, tlb_ways, page_size),
        "Keep a list for each set. A hit makes its entry the most recent too.", pages},
       {"And if the TLB is one set of 4 ways?", hits_and_misses(accesses, 0, page_size),
        "Keep one list, in order of last use.", pages},
       {fmt::format("How many accesses miss in the TLB of 2 sets, if pages have {}?",
                    format_bytes(larger)),
        std::to_string(std::ranges::count(with_larger, 'M')), "Work out the page numbers afresh.",
        fmt::format("{} That gives {}.", page_numbers(accesses, larger), with_larger)}}};
}

}  // namespace uvasim::exercises
