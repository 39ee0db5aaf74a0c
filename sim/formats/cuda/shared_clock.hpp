#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

namespace uvasim::cuda::link {

/// The time that all processes of a program see: their own, which stands still while any of their
/// threads is in a call, and the simulation's. It lies in memory that they share with the
/// simulator, and takes no lock, since signal handlers read clocks. Times are in nanoseconds, and
/// `host` is that of CLOCK_MONOTONIC.
class SharedClock {
 public:
  explicit SharedClock(std::int64_t host) : origin_(host) {}

  std::int64_t time_at(std::int64_t host) const {
    const std::uint64_t state = state_;
    const std::int64_t own =
        callers_in(state) > 0 ? value_in(state) : host - origin_ - value_in(state);
    return origin_ + own + simulated;
  }
  void begin_call(std::int64_t host) { count(host, 1); }
  void end_call(std::int64_t host) { count(host, -1); }

  std::atomic<std::int64_t> simulated = 0;

 private:
  static constexpr unsigned caller_bits = 11;

  static std::int64_t callers_in(std::uint64_t state) {
    return static_cast<std::int64_t>(state % (1U << caller_bits));
  }
  /// The own time while it stands still, and otherwise how far it is behind the host's.
  static std::int64_t value_in(std::uint64_t state) {
    return static_cast<std::int64_t>(state >> caller_bits);
  }

  void count(std::int64_t host, std::int64_t change) {
    std::uint64_t state = state_;
    for (std::uint64_t next = 0;;) {
      const std::int64_t callers = callers_in(state) + change;
      if (callers < 0) return;
      const bool turns = callers == 0 || callers_in(state) == 0;
      const std::int64_t value =
          turns ? std::max<std::int64_t>(host - origin_ - value_in(state), 0) : value_in(state);
      next = static_cast<std::uint64_t>(value) << caller_bits | static_cast<std::uint64_t>(callers);
      if (state_.compare_exchange_weak(state, next)) return;
    }
  }

  std::int64_t origin_;
  std::atomic<std::uint64_t> state_ = 0;
};

}  // namespace uvasim::cuda::link
