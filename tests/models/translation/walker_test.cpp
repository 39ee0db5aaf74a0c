#include "models/hardware/translation/walker.hpp"

#include <catch2/catch.hpp>
#include <vector>

#include "tests/models/lab.hpp"
#include "tests/models/statistic.hpp"

namespace uvasim {
namespace {

using Times = std::vector<Time>;

/// Each read of an entry takes 100 ns.
struct WalkerRig {
  WalkerRig(std::uint32_t walkers, std::uint32_t cache_entries)
      : walker({environment, "mmu"}, {walkers, cache_entries},
               [this](PhysicalAddress) { return environment.events.now() + 100ns; }) {}

  void map(std::uint64_t address, std::uint64_t bytes, std::uint64_t page_size = 4 * KiB) {
    table.map({address}, {TiB + address}, bytes, page_size);
  }
  void walk_at(Time start, std::uint64_t address) {
    environment.events.at(start, [this, start, address] {
      walker.walk(tlb, table, {address}, 0ns,
                  [this, start, address](std::optional<Translation> page) {
                    durations.push_back(environment.events.now() - start);
                    targets.push_back(page ? page->apply({address}).value : 0);
                  });
    });
  }
  Times run() {
    environment.run();
    return durations;
  }

  testing::Lab environment;
  PhysicalMemory memory{{0}, 2 * MiB};
  RangeAllocator frames{0, MiB};
  PageTable table{0, memory, frames};
  Tlb tlb{{}, 0};
  Walker walker;
  Times durations;
  std::vector<std::uint64_t> targets;
};

}  // namespace

TEST_CASE("A walk reads an entry for each level above its page, and fills the TLB") {
  const auto [size, reads] =
      GENERATE(table<std::uint64_t, int>({{4 * KiB, 4}, {64 * KiB, 4}, {2 * MiB, 3}, {GiB, 2}}));
  WalkerRig rig(1, 0);
  rig.map(GiB, size, size);
  rig.walk_at(0ns, GiB + size - 1);
  CHECK(rig.run() == Times{reads * 100ns});
  CHECK(rig.targets.at(0) == TiB + GiB + size - 1);
  CHECK(rig.tlb.find(0, {GiB}) != nullptr);
}

TEST_CASE("Misses on one page share a walk") {
  WalkerRig rig(4, 0);
  rig.map(0, 2 * MiB, 2 * MiB);
  rig.walk_at(0ns, 0);
  rig.walk_at(120ns, MiB);
  CHECK(rig.run() == Times{300ns, 180ns});
  CHECK(rig.targets == std::vector{TiB, TiB + MiB});
  CHECK(testing::counter(rig.environment.statistics, "mmu.page_walks") == 1);
}

TEST_CASE("Walks wait in order for a free walker") {
  WalkerRig rig(2, 0);
  rig.map(0, MiB);
  for (std::uint64_t page = 0; page < 5; ++page) rig.walk_at(0ns, page * 4 * KiB);
  CHECK(rig.run() == Times{400ns, 400ns, 800ns, 800ns, 1200ns});
  CHECK(std::is_sorted(rig.targets.begin(), rig.targets.end()));
}

TEST_CASE("The walk cache skips the levels that a walk shares with an earlier one") {
  WalkerRig rig(1, 8);
  Time start{};
  for (const std::uint64_t address : {0 * KiB, 4 * KiB, 2 * MiB, GiB, 512 * GiB}) {
    rig.map(address, 4 * KiB);
    rig.walk_at(start += 1us, address);
  }
  CHECK(rig.run() == Times{400ns, 100ns, 200ns, 300ns, 400ns});
}

TEST_CASE("After an invalidation, a walk does not follow a table that has been reused") {
  WalkerRig rig(1, 8);
  rig.map(0, 4 * KiB);
  rig.walk_at(0ns, 0);
  rig.environment.events.at(1us, [&] {
    rig.table.unmap({0}, 4 * KiB);
    rig.tlb.invalidate(0, {0}, 4 * KiB);
    rig.walker.invalidate(0, {0}, 4 * KiB);
    rig.map(512 * GiB, 4 * KiB);
  });
  rig.walk_at(2us, 0);
  rig.run();
  CHECK(rig.targets == std::vector<std::uint64_t>{TiB, 0});
  CHECK(rig.tlb.find(0, {0}) == nullptr);
}

TEST_CASE("A walk ends without a page at the first entry that is absent") {
  WalkerRig rig(1, 0);
  rig.map(0, 4 * KiB);
  rig.walk_at(0us, 4 * KiB);
  rig.walk_at(1us, GiB);
  rig.walk_at(2us, 256 * TiB);
  CHECK(rig.run() == Times{400ns, 200ns, 100ns});
  CHECK(rig.targets == std::vector<std::uint64_t>(3, 0));
}

}  // namespace uvasim
