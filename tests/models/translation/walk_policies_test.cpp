#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "models/hardware/translation/walker.hpp"
#include "tests/models/lab.hpp"
#include "tests/models/statistic.hpp"

namespace uvasim {
namespace {

using Pages = std::vector<std::uint64_t>;

/// A TLB, a walker whose reads take 100 ns, and two spaces with 4 MiB of adjacent small pages.
struct MmuRig {
  explicit MmuRig(const WalkerSettings& settings, const TlbSettings& shape = {.entries = 256})
      : tlb({environment, "tlb"}, shape),
        walker({environment, "mmu"}, settings,
               [this](PhysicalAddress) { return environment.events.now() + 100ns; }) {
    for (SpaceId id = 0; id < 2; ++id) {
      tables.emplace_back(id, memory, frames, settings.table)
          .map({0}, {TiB + base_page_size}, 4 * MiB, base_page_size);
    }
  }

  /// A page number from 1024 up is in the second space.
  void use_at(Time time, std::uint64_t page) {
    environment.events.at(time, [this, page] {
      const PageTable& table = tables.at(page / 1024);
      const VirtualAddress address{page % 1024 * base_page_size};
      const auto arrive = [this, page, address](std::optional<Translation> found) {
        CHECK(found.value_or(Translation{}).apply(address).value ==
              TiB + base_page_size + address.value);
        order.push_back(page);
      };
      if (const Tlb::Entry* entry = tlb.find(table.id(), address)) {
        arrive(entry->translation);
      } else {
        ++misses;
        walker.walk(tlb, table, address, 0ns, arrive);
      }
    });
  }
  void run(const Pages& pages, Time gap) {
    Time time{};
    for (const std::uint64_t page : pages) use_at(time += gap, page);
    environment.run();
  }
  Counter counter(const std::string& name) const {
    return testing::counter(environment.statistics, name);
  }

  testing::Lab environment;
  PhysicalMemory memory{{0}, GiB};
  RangeAllocator frames{0, GiB};
  std::deque<PageTable> tables;
  Tlb tlb;
  Walker walker;
  Pages order;
  Counter misses = 0;
};

Pages every(std::uint64_t stride, std::uint64_t count) {
  Pages pages;
  while (pages.size() < count) pages.push_back(pages.size() * stride);
  return pages;
}

}  // namespace

TEST_CASE("A cold walk reads an entry for each level, or one node of a hashed table") {
  const auto [layout, reads] = GENERATE(table<TableSettings, Counter>(
      {{{.levels = 2}, 2}, {{.levels = 3}, 3}, {{.levels = 5}, 5}, {{.format = "hashed"}, 1}}));
  MmuRig rig({.table = layout});
  rig.run({7}, 0ns);
  CHECK(rig.counter("mmu.walk_reads") == reads);
}

TEST_CASE("A coalesced entry holds as many pages as a line of the table shows") {
  const auto [format, pages, misses] = GENERATE(table<std::string, std::uint32_t, Counter>(
      {{"radix", 1, 64}, {"radix", 2, 32}, {"radix", 8, 8}, {"hashed", 8, 16}}));
  MmuRig rig({.coalesced_pages = pages, .table = {.format = format}});
  rig.run(every(1, 64), 1us);
  CHECK(rig.misses == misses);
}

TEST_CASE("A range answers all later misses until it is invalidated") {
  MmuRig rig({.range_entries = 1});
  rig.environment.events.at(10500ns, [&] { rig.walker.invalidate(0, {0}, base_page_size); });
  rig.run(every(9, 20), 1us);
  CHECK(rig.misses == 20);
  CHECK(rig.counter("mmu.page_walks") == 2);
  CHECK(rig.counter("mmu.range_tlb.hits") == 18);
}

TEST_CASE("A prefetcher of degree 3 leaves one miss in four, if it can follow the stride") {
  const auto [policy, stride, misses] = GENERATE(table<std::string, std::uint64_t, Counter>(
      {{"next_page", 1, 16}, {"next_page", 5, 64}, {"stride", 5, 2 + 16}}));
  MmuRig rig({.prefetcher = policy, .prefetch_degree = 3});
  rig.run(every(stride, 64), 10us);
  CHECK(rig.misses == misses);
  CHECK(rig.counter("mmu.page_walks") == misses);
}

TEST_CASE("Merging decides how many walks simultaneous misses take") {
  const auto [merging, walks] = GENERATE(table<WalkMerging, Counter>(
      {{WalkMerging::none, 6}, {WalkMerging::page, 4}, {WalkMerging::line, 2}}));
  MmuRig rig({.merging = merging});
  rig.run({0, 0, 1, 7, 8, 8}, 0ns);
  CHECK(rig.counter("mmu.page_walks") == walks);
  CHECK(rig.order.size() == 6);
}

TEST_CASE("A scheduler orders the walks that wait") {
  const auto [scheduling, order] =
      GENERATE(table<std::string, Pages>({{"fifo", {0, 600, 1, 1030, 2, 2}},
                                          {"shortest", {0, 1, 2, 2, 600, 1030}},
                                          {"most_waiters", {0, 2, 2, 600, 1, 1030}},
                                          {"fair", {0, 1030, 600, 1, 2, 2}}}));
  MmuRig rig({.scheduling = scheduling});
  rig.run({0, 600, 1, 1030, 2, 2}, 0ns);
  CHECK(rig.order == order);
}

TEST_CASE("One run's miss curve is what a run at each size counts") {
  Random random(5);
  Pages pages;
  while (pages.size() < 500) pages.push_back(random.below(1 + random.below(100)));
  const auto run = [&](const TlbSettings& shape, const std::string& statistic) {
    MmuRig rig({}, shape);
    rig.environment.events.at(250500ns, [&] { rig.tlb.invalidate(0, {0}, 8 * base_page_size); });
    rig.run(pages, 1us);
    return statistic.empty() ? rig.misses : rig.counter(statistic);
  };
  const std::uint32_t entries = GENERATE(1, 3, 16, 48, 128);
  // An invalidation leaves holes in a TLB, which the curve fills with pages that had left it.
  const Counter foreseen = run({.entries = 8, .ways = 2, .miss_curve = true},
                               "tlb.miss_curve." + std::to_string(entries));
  const Counter counted = run({.entries = entries}, "");
  CHECK(foreseen <= counted);
  CHECK(foreseen + std::min(entries, 8U) >= counted);
}

}  // namespace uvasim
