#include "models/hardware/translation/tlb.hpp"

#include <catch2/catch.hpp>
#include <set>
#include <vector>

namespace uvasim {
namespace {

using Pages = std::vector<std::uint64_t>;

VirtualAddress page_address(std::uint64_t page) { return {page * 4 * KiB}; }

void insert_pages(Tlb& tlb, std::uint64_t first, std::uint64_t count, std::uint64_t step = 1) {
  for (std::uint64_t page = first; count-- > 0; page += step) {
    tlb.insert(0, page_address(page), {{{GiB + page * 4 * KiB}, 12}});
  }
}

Pages pages_held(Tlb& tlb, std::uint64_t limit) {
  Pages held;
  for (std::uint64_t page = 0; page < limit; ++page) {
    if (tlb.find(0, page_address(page)) != nullptr) held.push_back(page);
  }
  return held;
}

}  // namespace

TEST_CASE("A TLB of 1536 entries holds exactly that many pages") {
  Tlb tlb({.entries = 1536, .ways = GENERATE(0U, 1U, 4U, 12U)}, 0);
  insert_pages(tlb, 0, 1537);
  const Pages held = pages_held(tlb, 1537);
  REQUIRE(held.size() == 1536);
  CHECK(held.front() == 1);
}

TEST_CASE("Pages of one TLB set evict each other while other sets stand empty") {
  Tlb tlb({.entries = 8, .ways = 2}, 0);
  insert_pages(tlb, 0, 3, 4);
  CHECK(pages_held(tlb, 16) == Pages{4, 8});
}

TEST_CASE("A hit saves a TLB entry under LRU, but not under FIFO") {
  const auto survivors = [](const char* policy) {
    Tlb tlb({.entries = 3, .replacement = policy}, 0);
    insert_pages(tlb, 0, 3);
    tlb.find(0, page_address(0));
    insert_pages(tlb, 3, 1);
    return pages_held(tlb, 4);
  };
  CHECK(survivors("lru") == Pages{0, 2, 3});
  CHECK(survivors("fifo") == Pages{1, 2, 3});
}

TEST_CASE("Random replacement can evict any way, and follows its seed") {
  const auto survivors = [](std::uint64_t seed) {
    Tlb tlb({.entries = 4, .replacement = "random"}, seed);
    insert_pages(tlb, 0, 5);
    return pages_held(tlb, 5);
  };
  std::set<Pages> outcomes;
  for (std::uint64_t seed = 0; seed < 64; ++seed) {
    REQUIRE(survivors(seed) == survivors(seed));
    outcomes.insert(survivors(seed));
  }
  CHECK(outcomes == std::set<Pages>{{1, 2, 3, 4}, {0, 2, 3, 4}, {0, 1, 3, 4}, {0, 1, 2, 4}});
}

TEST_CASE("A TLB holds pages of all sizes and spaces side by side") {
  Tlb tlb({.entries = 16, .ways = 4}, 0);
  const auto translate = [&](SpaceId space, std::uint64_t address) {
    const Tlb::Entry* entry = tlb.find(space, {address});
    return entry != nullptr ? entry->translation.apply({address}).value : 0;
  };
  tlb.insert(1, {0}, {{{4 * GiB}, 12}});
  tlb.insert(2, {0}, {{{5 * GiB}, 21}});
  tlb.insert(1, {GiB + 7}, {{{6 * GiB}, 30}});
  CHECK(translate(1, 9) == 4 * GiB + 9);
  CHECK(translate(2, 9) == 5 * GiB + 9);
  CHECK(translate(2, MiB) == 5 * GiB + MiB);
  CHECK(translate(1, MiB) == 0);
  CHECK(translate(1, 2 * GiB - 1) == 7 * GiB - 1);
  CHECK(translate(0, 256 * TiB) == 0);
}

TEST_CASE("Invalidation drops the pages that a range touches, in its space alone") {
  Tlb tlb({.entries = 16, .ways = GENERATE(0U, 4U)}, 0);
  insert_pages(tlb, 0, 8);
  tlb.insert(1, page_address(3), {{{0}, 12}});
  tlb.insert(0, {GiB}, {{{0}, 21}});

  tlb.invalidate(0, page_address(2) + 4095, 4098);
  CHECK(pages_held(tlb, 8) == Pages{0, 1, 5, 6, 7});
  CHECK(tlb.find(1, page_address(3)) != nullptr);

  CHECK(tlb.find(0, {GiB}) != nullptr);
  tlb.invalidate(0, {GiB + MiB}, 1);
  CHECK(tlb.find(0, {GiB}) == nullptr);

  tlb.invalidate(0, {0}, TiB);
  CHECK(pages_held(tlb, 8).empty());
}

}  // namespace uvasim
