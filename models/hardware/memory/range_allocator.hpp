#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace uvasim {

/// Hands out parts of a range of addresses, first fit: frames, virtual addresses or IOVAs.
class RangeAllocator {
 public:
  RangeAllocator(std::uint64_t start, std::uint64_t bytes);

  /// Looks from `preferred` upwards first, and then everywhere.
  std::optional<std::uint64_t> allocate(std::uint64_t bytes, std::uint64_t alignment,
                                        std::uint64_t preferred = 0);
  /// The highest place that ends no later than `limit`.
  std::optional<std::uint64_t> allocate_below(std::uint64_t limit, std::uint64_t bytes,
                                              std::uint64_t alignment);
  void release(std::uint64_t start, std::uint64_t bytes);

  std::uint64_t free_bytes() const { return free_bytes_; }
  /// Those of them that lie in whole, aligned units.
  std::uint64_t free_bytes_in(std::uint64_t unit) const;

 private:
  /// No free range that ends after `from`, and no later than `to`, can serve such a request, or a
  /// larger one. A search can skip them.
  struct Fruitless {
    std::uint64_t bytes = 0;
    std::uint64_t alignment = 1;
    std::uint64_t from = 0;
    std::uint64_t to = 0;
  };

  std::optional<std::uint64_t> allocate_from(std::uint64_t lowest, std::uint64_t bytes,
                                             std::uint64_t alignment);

  std::map<std::uint64_t, std::uint64_t> free_;  // the start of each free range, by its end
  std::uint64_t free_bytes_ = 0;
  Fruitless fruitless_;  // the last long search
};

}  // namespace uvasim
