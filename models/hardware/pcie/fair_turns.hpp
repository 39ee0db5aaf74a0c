#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace uvasim::pcie {

/// Senders take turns packet by packet, so one that sends a burst at once waits out as many turns.
class FairTurns {
 public:
  explicit FairTurns(std::size_t senders = 0) : next_turns_(senders) {}

  void add_sender() { next_turns_.push_back(0); }
  bool comes_before(std::size_t one, std::size_t other) const {
    return next_turns_[one] < next_turns_[other];
  }
  void charge(std::size_t sender, std::uint64_t packets) {
    // Turns that it left to another's burst are still its own.
    longest_ = std::max(longest_, packets);
    std::uint64_t& turn = next_turns_[sender];
    if (turn + longest_ <= latest_) turn = latest_ + 1 - longest_;
    latest_ = std::max(latest_, turn);
    turn += packets;
  }

 private:
  std::vector<std::uint64_t> next_turns_;
  std::uint64_t latest_ = 0;
  std::uint64_t longest_ = 1;
};

}  // namespace uvasim::pcie
