#include "models/hardware/memory/range_allocator.hpp"

#include <algorithm>

#include "sim/base/units.hpp"

namespace uvasim {

RangeAllocator::RangeAllocator(std::uint64_t start, std::uint64_t bytes) { release(start, bytes); }

std::optional<std::uint64_t> RangeAllocator::allocate(std::uint64_t bytes, std::uint64_t alignment,
                                                      std::uint64_t preferred) {
  if (const auto start = allocate_from(preferred, bytes, alignment)) return start;
  return preferred == 0 ? std::nullopt : allocate_from(0, bytes, alignment);
}

std::optional<std::uint64_t> RangeAllocator::allocate_from(std::uint64_t lowest,
                                                           std::uint64_t bytes,
                                                           std::uint64_t alignment) {
  constexpr std::size_t long_search = 16;
  const bool can_skip = lowest >= fruitless_.from && bytes >= fruitless_.bytes &&
                        alignment % fruitless_.alignment == 0;
  std::size_t tried = 0;
  for (auto range = free_.upper_bound(can_skip ? std::max(lowest, fruitless_.to) : lowest);
       range != free_.end(); ++range) {
    const auto [end, begin] = *range;
    const std::uint64_t start = round_up(std::max(begin, lowest), alignment);
    if (start > end || end - start < bytes) {
      if (++tried >= long_search) fruitless_ = {bytes, alignment, lowest, end};
      continue;
    }

    if (start + bytes == end) {
      free_.erase(range);
    } else {
      range->second = start + bytes;
    }
    if (start > begin) free_[start] = begin;
    free_bytes_ -= bytes;
    return start;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> RangeAllocator::allocate_below(std::uint64_t limit,
                                                            std::uint64_t bytes,
                                                            std::uint64_t alignment) {
  auto after = free_.lower_bound(limit);
  if (after != free_.end()) ++after;
  for (auto range = std::make_reverse_iterator(after); range != free_.rend(); ++range) {
    const std::uint64_t end = std::min(range->first, limit);
    if (end < bytes) break;
    const std::uint64_t start = round_down(end - bytes, alignment);
    if (start >= range->second) return allocate_from(start, bytes, alignment);
  }
  return std::nullopt;
}

std::uint64_t RangeAllocator::free_bytes_in(std::uint64_t unit) const {
  std::uint64_t bytes = 0;
  for (const auto& [end, begin] : free_) {
    bytes += std::max(round_down(end, unit), round_up(begin, unit)) - round_up(begin, unit);
  }
  return bytes;
}

void RangeAllocator::release(std::uint64_t start, std::uint64_t bytes) {
  free_bytes_ += bytes;
  const std::uint64_t end = start + bytes;
  if (const auto before = free_.find(start); before != free_.end()) {
    start = before->second;
    free_.erase(before);
  }
  auto range = free_.upper_bound(end);
  if (range == free_.end() || range->second != end) range = free_.emplace_hint(range, end, start);
  range->second = start;
  if (range->first - start >= fruitless_.bytes) fruitless_.to = std::min(fruitless_.to, start);
}

}  // namespace uvasim
