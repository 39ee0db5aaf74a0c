#pragma once

#include <cstdint>
#include <vector>

#include "sim/ptx/context.hpp"

namespace uvasim::ptx {

struct Instruction;

/// Tells a warp that spins from one that is slow. It spins if all that decides its way is, at the
/// end of a loop, as it was at an earlier one: then only another's store can get it out.
class SpinWatch {
 public:
  explicit SpinWatch(std::size_t instructions) : results_(instructions) {}

  /// An instruction that steers has written its results.
  void note_results(const Instruction& instruction, const Context& context, simt::LaneMask lanes);
  /// The warp has taken a backward branch.
  void note_lap(std::uint32_t branch, simt::LaneMask lanes);

  /// What follows must show anew that it spins, and in the same loop if it did.
  void renew() {
    repeats_ = 0;
    is_idle = true;
  }

  bool is_spinning() const { return repeats_ >= 2 && !has_escaped_; }
  std::uint32_t branch() const { return branch_; }

  bool is_idle = true;  // the warp has executed nothing

 private:
  std::vector<std::uint64_t> results_;  // a hash of each instruction's latest
  std::uint64_t state_ = 0;             // their sum
  // Brent's search for a cycle.
  std::uint64_t marked_ = 0;
  std::uint64_t laps_ = 0;
  std::uint64_t most_laps_ = 1;
  std::uint64_t repeats_ = 0;
  std::uint32_t branch_ = 0;
  bool has_spun_ = false;
  bool has_escaped_ = false;  // from a loop in which it had, even if into another
};

}  // namespace uvasim::ptx
