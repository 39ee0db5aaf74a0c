#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstdint>

#include "sim/base/units.hpp"

namespace uvasim::gpu {

/// Counts the regions of 2 MiB that a kernel has used, up to 8 GiB of them. Any thread may add.
class RegionSet {
 public:
  void add(std::uint64_t address) {
    const std::uint64_t number = address / (2 * MiB);
    std::atomic<std::uint64_t>& word = words_[number / 64 % words_.size()];
    const std::uint64_t bit = std::uint64_t{1} << number % 64;
    if ((word.load(std::memory_order_relaxed) & bit) == 0)
      word.fetch_or(bit, std::memory_order_relaxed);
  }
  std::uint64_t size() const {
    std::uint64_t count = 0;
    for (const auto& word : words_) count += static_cast<unsigned>(std::popcount(word.load()));
    return count;
  }

 private:
  std::array<std::atomic<std::uint64_t>, 64> words_{};
};

}  // namespace uvasim::gpu
