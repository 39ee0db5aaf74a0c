#pragma once

#include <algorithm>
#include <cstdint>

#include "sim/base/units.hpp"
#include "sim/transport/event_queue.hpp"
#include "sim/transport/scope_guard.hpp"

namespace uvasim {

/// The time during which at least one of several waits goes on.
class WaitClock {
 public:
  void begin(Time now) {
    if (waiting_++ == 0) since_ = now;
  }
  void end(Time now) {
    if (--waiting_ == 0) total += now - since_;
  }
  /// A wait that goes on for as long as the result lives.
  ScopeGuard wait(const EventQueue& events) {
    begin(events.now());
    return ScopeGuard([this, &events] { end(events.now()); });
  }
  /// For a clock of only one wait.
  void set(bool waits, Time now) {
    if (waits != (waiting_ > 0)) waits ? begin(now) : end(now);
  }

  /// With the wait that still goes on.
  Time until(Time now) const { return waiting_ > 0 ? total + (now - since_) : total; }

  Time total{};

 private:
  std::uint64_t waiting_ = 0;
  Time since_{};
};

/// Runs as fast as the share of some requests that wait.
class ShareClock {
 public:
  void set(std::uint64_t waiting, std::uint64_t all, Time now) {
    if (waiting == 0 && share_ == 0) return;
    total_ = until(now);
    since_ = now;
    share_ = static_cast<double>(waiting) /
             static_cast<double>(std::max({all, waiting, std::uint64_t{1}}));
  }

  Time until(Time now) const {
    return total_ +
           Time{static_cast<std::int64_t>(static_cast<double>((now - since_).count()) * share_)};
  }

 private:
  Time total_{};
  Time since_{};
  double share_ = 0;
};

}  // namespace uvasim
