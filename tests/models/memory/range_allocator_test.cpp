#include "models/hardware/memory/range_allocator.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "sim/base/random.hpp"
#include "sim/base/units.hpp"

namespace uvasim {
namespace {

/// First fit, by trying every address.
std::optional<std::uint64_t> first_fit(const std::vector<char>& is_free, std::uint64_t lowest,
                                       std::uint64_t bytes, std::uint64_t alignment) {
  for (std::uint64_t start = round_up(lowest, alignment); start + bytes <= is_free.size();
       start += alignment) {
    const char* first = &is_free[start];
    if (std::find(first, first + bytes, 0) == first + bytes) return start;
  }
  return std::nullopt;
}

}  // namespace

TEST_CASE("The range allocator agrees with a search of every address") {
  constexpr std::uint64_t start = 10;
  // Many small pieces make the searches long, and what those find out is remembered.
  const auto [size, longest] = GENERATE(std::pair(300U, 40U), std::pair(1500U, 6U));
  RangeAllocator allocator(start, size);
  std::vector<char> is_free(start + size, 1);
  std::fill_n(is_free.begin(), start, 0);
  std::vector<std::pair<std::uint64_t, std::uint64_t>> held;
  Random random(1);
  int refusals = 0;

  for (int turn = 0; turn < 3000; ++turn) {
    if (!held.empty() && random.below(5) < 2) {
      std::swap(held[random.below(held.size())], held.back());
      allocator.release(held.back().first, held.back().second);
      std::fill_n(&is_free[held.back().first], held.back().second, 1);
      held.pop_back();
      continue;
    }
    const std::uint64_t bytes = 1 + random.below(longest);
    const std::uint64_t alignment = std::uint64_t{1} << random.below(5);
    const std::uint64_t preferred = random.below(2) * random.below(start + size);
    auto expected = first_fit(is_free, preferred, bytes, alignment);
    if (!expected) expected = first_fit(is_free, 0, bytes, alignment);
    REQUIRE(allocator.allocate(bytes, alignment, preferred) == expected);
    if (expected) {
      held.emplace_back(*expected, bytes);
      std::fill_n(&is_free[*expected], bytes, 0);
    } else {
      ++refusals;
    }
    REQUIRE(std::cmp_equal(allocator.free_bytes(), std::count(is_free.begin(), is_free.end(), 1)));
  }
  CHECK(refusals > 0);

  for (const auto& [first, bytes] : held) allocator.release(first, bytes);
  CHECK(allocator.allocate(size, 1) == start);
}

}  // namespace uvasim
