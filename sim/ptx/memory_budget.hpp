#pragma once

#include <cstdint>

#include <atomic>
#include "sim/base/units.hpp"

namespace uvasim::ptx {

/// The host's memory that one launch takes for registers, stacks and unfinished printing.
class MemoryBudget {
 public:
  /// Says whether it is still within bounds.
  bool charge(std::uint64_t bytes) { return (charged_ += bytes) <= 2 * GiB; }
  void refund(std::uint64_t bytes) { charged_ -= bytes; }

 private:
  std::atomic<std::uint64_t> charged_ = 0;
};

}  // namespace uvasim::ptx
