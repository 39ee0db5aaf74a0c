#include "models/hardware/memory/cache_tags.hpp"

#include <catch2/catch.hpp>
#include <optional>
#include <vector>

#include "sim/base/random.hpp"

namespace uvasim {

TEST_CASE("Cache tags agree with a list of lines by age for each set") {
  const std::uint32_t ways = GENERATE(1, 2, 3, 8, 15, 16);
  constexpr std::uint64_t sets = 3;
  CAPTURE(ways);
  CacheTags<int> tags(sets * ways, ways, false);
  std::vector<std::vector<std::uint64_t>> oldest_first(sets);
  Random random(ways);

  for (int turn = 0; turn < 2000; ++turn) {
    const std::uint64_t line = random.below(2 * sets * ways);
    std::vector<std::uint64_t>& set = oldest_first[line % sets];
    const bool is_held = std::erase(set, line) > 0;
    if (random.below(4) == 0) {
      REQUIRE(tags.find(line).has_value() == is_held);
      if (is_held) set.push_back(line);
      continue;
    }
    set.push_back(line);
    std::optional<std::uint64_t> evicted;
    if (set.size() > ways) {
      evicted = set.front();
      set.erase(set.begin());
    }
    const auto placement = tags.place(line);
    REQUIRE(placement.hit == is_held);
    REQUIRE(placement.evicted == evicted);
  }
}

TEST_CASE("A dropped line's way is filled before any line is evicted") {
  CacheTags<int> tags(2, 2, false);
  tags.place(0);
  tags.drop(tags.place(1).slot);
  CHECK_FALSE(tags.find(1).has_value());
  CHECK_FALSE(tags.place(2).evicted.has_value());
}

TEST_CASE("A hashed cache holds a stride that falls into one set of a plain cache") {
  const auto lines_kept = [](bool hashed) {
    constexpr std::uint64_t sets = 64;
    CacheTags<int> tags(4 * sets, 4, hashed);
    for (std::uint64_t row = 0; row < sets; ++row) tags.place(row * sets);
    int kept = 0;
    for (std::uint64_t row = 0; row < sets; ++row) kept += tags.find(row * sets) ? 1 : 0;
    return kept;
  };
  CHECK(lines_kept(false) == 4);
  CHECK(lines_kept(true) == 64);
}

}  // namespace uvasim
