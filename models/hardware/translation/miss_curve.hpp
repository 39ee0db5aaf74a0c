#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "models/hardware/common/context.hpp"

namespace uvasim {

/// Counts how often a TLB's look-ups would miss at other sizes, if it were fully associative and
/// LRU. A look-up misses in every TLB that is no larger than the number of other pages used since
/// its own was (Mattson's stack distance).
class MissCurve {
 public:
  /// Adds the statistics `miss_curve.N` to the TLB's, for N entries.
  explicit MissCurve(const Context& tlb);
  ~MissCurve();

  /// These take page keys.
  void use(std::uint64_t key);
  /// Forgets the pages of one size from `first` to `last`.
  void forget(std::uint64_t first, std::uint64_t last);

 private:
  struct Stack;
  struct Point {
    std::uint64_t entries = 0;
    Counter misses = 0;
  };

  std::unique_ptr<Stack> stack_;
  std::vector<Point> points_;
  std::uint64_t uses_ = 0;
};

}  // namespace uvasim
