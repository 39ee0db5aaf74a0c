#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "models/hardware/common/link_users.hpp"
#include "sim/base/settings.hpp"
#include "sim/base/units.hpp"
#include "sim/transport/event_queue.hpp"
#include "sim/transport/scope_guard.hpp"

namespace uvasim {

struct SamplingSettings {
  double error = 0.02;
  std::uint64_t spell = 100'000;

  void declare(SettingsDeclarer& declarer) {
    declarer.real("error", error, {0.001, 0.5},
                  "Work is timed until its mean is known to this share");
    declarer.count(
        "spell", spell, {100, 1e9},
        "Instructions and sectors, for each SM, that are timed before a launch goes on untimed");
  }
};

/// What all of a machine's parts know of the work that is not timed in detail.
class Sampling {
 public:
  explicit Sampling(const EventQueue& events) : links(events) {}

  /// This much time has passed by estimate, which is within `error` of it 19 times in 20.
  void add_estimate(Time time, double error) {
    estimated_ += time;
    error_ += to_nanoseconds(time) * error;
  }
  Time estimated() const { return estimated_; }
  /// Errors are added up as if all had one sign. Work that overlaps shares the run's time.
  Time error_of(Time run) const {
    const double share =
        std::min(1.0, to_nanoseconds(run) / std::max(to_nanoseconds(estimated_), 1.0));
    return Time{std::llround(1000 * error_ * share)};
  }

  LinkUsers links;

  // The driver keeps these two.
  std::uint32_t faults_under_way = 0;
  std::uint64_t faults_begun = 0;

  // Kernels and copies within a device contend for its memory.
  std::uint32_t kernels_under_way = 0;
  std::uint32_t inner_copies_under_way = 0;

 private:
  Time estimated_{};
  double error_ = 0;  // in nanoseconds
};

/// Adds one to a count for as long as the result lives.
inline ScopeGuard count_among(std::uint32_t& count) {
  ++count;
  return ScopeGuard([&count] { --count; });
}

}  // namespace uvasim
