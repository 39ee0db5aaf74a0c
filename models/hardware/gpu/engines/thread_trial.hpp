#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>

namespace uvasim::gpu {

/// Finds out whether host threads pay for a GPU's windows, by trying with and without now and then.
/// No result depends on what it decides.
class ThreadTrial {
 public:
  bool uses_threads() const { return phase_ == with || (phase_ == settled && do_they_pay_); }

  /// After each window that could have used them. `work` is the GPU's so far.
  void note_window(std::uint64_t work) {
    if (--left_ > 0) return;
    const auto now = std::chrono::steady_clock::now();
    if (phase_ != settled) {
      costs_.at(phase_) = std::chrono::duration<double>(now - since_).count() /
                          static_cast<double>(work - std::min(work, work_before_) + 1);
    }
    since_ = now;
    work_before_ = work;
    phase_ = static_cast<Phase>((phase_ + 1) % 3);
    left_ = trial_windows;
    if (phase_ != settled) return;
    const bool pay = costs_[with] < 0.9 * costs_[without];
    left_ = pause_ = pay == do_they_pay_ ? std::min(2 * pause_, longest_pause) : shortest_pause;
    do_they_pay_ = pay;
  }

 private:
  enum Phase : std::uint8_t { without, with, settled };
  static constexpr unsigned trial_windows = 32;
  static constexpr unsigned shortest_pause = 128;
  static constexpr unsigned longest_pause = 16384;

  Phase phase_ = without;
  unsigned left_ = trial_windows;
  unsigned pause_ = shortest_pause;
  bool do_they_pay_ = false;
  std::array<double, 2> costs_{};
  std::chrono::steady_clock::time_point since_ = std::chrono::steady_clock::now();
  std::uint64_t work_before_ = 0;
};

}  // namespace uvasim::gpu
