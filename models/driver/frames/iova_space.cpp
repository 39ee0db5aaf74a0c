#include "models/driver/frames/iova_space.hpp"

#include <bit>
#include <utility>

#include "models/hardware/translation/translation.hpp"

namespace uvasim::driver {
namespace {

constexpr std::uint64_t lowest_iova = MiB;
constexpr std::uint64_t low_iovas_end = 4 * GiB;

// A core holds two such magazines, and trades whole ones with the depot.
constexpr std::size_t magazine_iovas = 127;

void move_magazine(std::vector<std::uint64_t>& from, std::vector<std::uint64_t>& to) {
  const auto first =
      from.end() - static_cast<std::ptrdiff_t>(std::min(from.size(), magazine_iovas));
  to.insert(to.end(), first, from.end());
  from.erase(first, from.end());
}

std::uint64_t rounded(std::uint64_t bytes) {
  return IovaSpace::is_cached(bytes) ? std::bit_ceil(bytes) : bytes;
}

}  // namespace

IovaSpace::IovaSpace(std::uint64_t limit)
    : limit_(limit), free_(lowest_iova, limit - lowest_iova) {}

bool IovaSpace::is_cached(std::uint64_t bytes) { return bytes <= 32 * base_page_size; }

std::optional<std::uint64_t> IovaSpace::take(std::uint64_t bytes, std::uint64_t alignment) {
  for (const std::uint64_t start : {next_low_, lowest_iova}) {
    const std::optional<std::uint64_t> iova = free_.allocate(bytes, alignment, start);
    if (!iova) return std::nullopt;
    if (*iova + bytes <= low_iovas_end) {
      next_low_ = *iova + bytes + base_page_size;
      return iova;
    }
    free_.release(*iova, bytes);
  }
  const auto iova = free_.allocate(bytes, alignment, std::max(next_high_, low_iovas_end));
  if (iova) next_high_ = *iova + bytes + base_page_size;
  return iova;
}

std::optional<std::uint64_t> IovaSpace::take_cached(std::uint32_t core, std::uint64_t bytes) {
  if (!is_cached(bytes)) return std::nullopt;
  Stack& cache = caches_[{rounded(bytes), core}];
  if (cache.empty()) move_magazine(depots_[rounded(bytes)], cache);
  if (cache.empty()) return std::nullopt;
  const std::uint64_t iova = cache.back();
  cache.pop_back();
  return iova;
}

std::optional<std::uint64_t> IovaSpace::take_highest(std::uint64_t bytes) {
  for (const std::uint64_t limit : {low_iovas_end, limit_}) {
    if (const auto iova = free_.allocate_below(limit, rounded(bytes), std::bit_ceil(bytes)))
      return iova;
  }
  return std::nullopt;
}

void IovaSpace::give_back(std::uint32_t core, Extent iovas) {
  if (!is_cached(iovas.bytes)) return give_back(iovas);
  Stack& cache = caches_[{rounded(iovas.bytes), core}];
  if (cache.size() == 2 * magazine_iovas) move_magazine(cache, depots_[rounded(iovas.bytes)]);
  cache.push_back(iovas.address.value);
}

void IovaSpace::empty_caches() {
  const auto release = [this](std::uint64_t bytes, const Stack& stack) {
    for (const std::uint64_t iova : stack) free_.release(iova, bytes);
  };
  for (const auto& [key, stack] : std::exchange(caches_, {})) release(key.first, stack);
  for (const auto& [bytes, stack] : std::exchange(depots_, {})) release(bytes, stack);
}

}  // namespace uvasim::driver
