#include <catch2/catch.hpp>
#include <utility>

#include "models/hardware/memory/memory_system.hpp"
#include "tests/models/lab.hpp"
#include "tests/models/pcie/endpoints.hpp"
#include "tests/models/statistic.hpp"

namespace uvasim {
namespace {

/// A cache of 64 lines that answers in 10 ns, before DRAM that takes 101 more for a sector.
struct SlicedMemory {
  template <class Change>
  explicit SlicedMemory(Change change) : memory("memory", {environment, "gpu"}, {}, parts(change)) {
    client.port.out.bind(memory.bus);
  }

  template <class Change>
  static MemorySystem::Parts parts(Change change) {
    SharedCacheSettings cache{{.size = 8 * KiB, .ways = 16, .latency = Latency::of(10ns)}};
    cache.slices = 2;
    change(cache);
    return {{.size = GiB,
             .bandwidth = {32e9},
             .efficiency = 1,
             .latency = Latency::of(100ns),
             .channels = 1,
             .burst_size = 32},
            cache,
            "l2",
            {128, 32, 32},
            {1e9},
            AccessType::read};
  }

  /// In whole nanoseconds, with the memory idle.
  std::int64_t latency_of(TimedAccess access) {
    now += 1us;
    return (client.port.time_of(access, now) - now) / 1ns;
  }
  Counter count(const std::string& name) const {
    return testing::counter(environment.statistics, "gpu." + name);
  }

  testing::Lab environment;
  MemorySystem memory;
  testing::PortOwner client{"client", environment.events};
  Time now{};
};

}  // namespace

TEST_CASE("A partition pays once for a line of the other, and for every atomic on it") {
  SlicedMemory rig([](SharedCacheSettings& cache) {
    cache.partitions = 2;
    cache.partition_latency = Latency::of(40ns);
  });
  const auto from = [&](std::uint8_t side, AccessType type) {
    return rig.latency_of({{0}, 4, type, 1, 1, side});
  };
  CHECK(from(0, AccessType::read) == 111);
  CHECK(from(1, AccessType::read) == 50);
  CHECK(from(1, AccessType::read) == 10);
  CHECK(from(1, AccessType::atomic) - from(0, AccessType::atomic) == 40);
  CHECK(rig.count("l2.crossings") == 2);
}

TEST_CASE("Beyond the dirty limit the oldest lines are written back, and stay") {
  SlicedMemory rig([](SharedCacheSettings& cache) { cache.dirty_limit = 0.1; });
  for (std::uint64_t line = 0; line < 20; ++line) {
    rig.latency_of({{line * 128}, 128, AccessType::write, 15});
  }
  CHECK(rig.count("memory.written_bytes") == (20 - 7) * 128);
  CHECK(rig.latency_of({{0}, 0, AccessType::read, 15}) == 10);
}

TEST_CASE("A sector that partial writes have covered needs no fill") {
  const auto [writes, latency] = GENERATE(table<int, int>({{7, 111}, {8, 10}}));
  SlicedMemory rig([](SharedCacheSettings&) {});
  for (int word = 0; word < writes; ++word) rig.latency_of({{0}, 4, AccessType::partial_write, 1});
  CHECK(rig.latency_of({{0}, 0, AccessType::read, 1}) == latency);
}

TEST_CASE("Page tables can be kept in the cache") {
  const bool keeps = GENERATE(false, true);
  SlicedMemory rig([&](SharedCacheSettings& cache) { cache.keeps_tables = keeps; });
  CHECK(rig.latency_of({{GiB}, 8}) == (keeps ? 10 : 111));
  CHECK(rig.latency_of({{GiB - 8}, 8}) == 111);
}

}  // namespace uvasim
