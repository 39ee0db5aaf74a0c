#include "models/hardware/memory/shared_cache.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <vector>

#include "tests/models/lab.hpp"
#include "tests/models/statistic.hpp"

namespace uvasim {
namespace {

struct RecordingMemory : TimedMemory {
  Time serve(const TimedAccess& access, Time time) override {
    accesses.push_back(access);
    return time + 100ns;
  }
  std::vector<TimedAccess> accesses;
};

/// One set of two lines, with a latency of 10 ns, before a memory of 100 ns.
struct CacheRig {
  explicit CacheRig(std::uint32_t fill_bytes = 32, std::uint32_t slices = 1,
                    std::uint64_t size = 256)
      : cache({environment, "cache"}, settings(slices, size), {128, 32, fill_bytes}, {1e9},
              memory) {}

  static SharedCacheSettings settings(std::uint32_t slices, std::uint64_t size) {
    SharedCacheSettings settings{{.size = size, .ways = 2, .latency = Latency::of_cycles(10)}};
    settings.slices = slices;
    settings.slice_width = 32;
    settings.request_interval = Latency::of_cycles(1);
    settings.atomic_interval = Latency::of_cycles(3);
    return settings;
  }

  Time serve(AccessType type, std::uint64_t address, std::uint32_t bytes, Time time) {
    return cache.serve({{address}, bytes, type}, time);
  }
  Counter count(const std::string& name) const {
    return testing::counter(environment.statistics, "cache." + name);
  }

  testing::Lab environment;
  RecordingMemory memory;
  SharedCache cache;
};

}  // namespace

TEST_CASE_METHOD(CacheRig, "A shared cache misses, merges with the fill, and then hits") {
  CHECK(serve(AccessType::read, 0, 32, 0ns) == 110ns);
  CHECK(serve(AccessType::read, 0, 32, 40ns) == 110ns);
  CHECK(serve(AccessType::read, 0, 32, 500ns) == 510ns);
  CHECK(memory.accesses.size() == 1);
  CHECK(count("misses") == 1);
  CHECK(count("merged") == 1);
  CHECK(count("hits") == 1);
}

TEST_CASE("A shared cache's miss fetches the aligned fill around its sector") {
  const std::uint32_t fill_bytes = GENERATE(32, 64, 128);
  CacheRig rig(fill_bytes);
  rig.serve(AccessType::read, 100, 4, 0ns);
  REQUIRE(rig.memory.accesses.size() == 1);
  CHECK(rig.memory.accesses[0].address.value == 128 - fill_bytes);
  CHECK(rig.memory.accesses[0].bytes == fill_bytes);
}

TEST_CASE_METHOD(CacheRig, "A write fetches nothing, and reaches memory when its line leaves") {
  CHECK(serve(AccessType::write, 32, 64, 0ns) == 10ns);
  CHECK(serve(AccessType::read, 32, 64, 1us) == 1us + 10ns);
  CHECK(memory.accesses.empty());

  for (std::uint64_t line = 1; line <= 4; ++line) serve(AccessType::read, 128 * line, 32, 2us);
  std::erase_if(memory.accesses, [](const auto& each) { return each.type == AccessType::read; });
  REQUIRE(memory.accesses.size() == 1);
  CHECK(memory.accesses[0].address.value == 32);
  CHECK(memory.accesses[0].bytes == 64);
}

TEST_CASE_METHOD(CacheRig, "A sector that was written in part must still be fetched") {
  serve(AccessType::partial_write, 0, 4, 0ns);
  CHECK(serve(AccessType::read, 0, 32, 1us) == 1us + 110ns);
}

TEST_CASE_METHOD(CacheRig, "A read that is not kept can hit, but takes no line") {
  serve(AccessType::read_once, 0, 32, 0ns);
  CHECK(serve(AccessType::read, 0, 32, 1us) == 1us + 110ns);
  CHECK(serve(AccessType::read_once, 0, 32, 2us) == 2us + 10ns);
}

TEST_CASE_METHOD(CacheRig, "Atomics on one word go through the atomic unit one by one") {
  serve(AccessType::write, 0, 32, 0ns);
  const TimedAccess whole_warp{{0}, 4, AccessType::atomic, 0, 32};
  CHECK(cache.serve(whole_warp, 1us) == 1us + 32 * 3ns + 10ns);
  CHECK(cache.serve(whole_warp, 1us) == 1us + 64 * 3ns + 10ns);
}

TEST_CASE("A shared cache's bandwidth is its slices times their width") {
  const std::uint32_t slices = GENERATE(1, 8);
  CacheRig rig(32, slices, 4 * MiB);
  const Time done = rig.serve(AccessType::write, 0, MiB, 0ns);
  CHECK(to_nanoseconds(done) == Approx(1.0 * MiB / 32 / slices).epsilon(0.02));
}

}  // namespace uvasim
