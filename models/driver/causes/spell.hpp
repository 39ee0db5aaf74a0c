#pragma once

#include <array>

#include "sim/base/result/cause.hpp"

namespace uvasim::driver {

/// A time for each limit.
struct LimitTimes : std::array<Time, limit_count> {
  Time& of(Limit limit) { return (*this)[static_cast<std::size_t>(limit)]; }
  Time of(Limit limit) const { return (*this)[static_cast<std::size_t>(limit)]; }
};

/// A stretch of an activity's time in which the same things go on.
struct Spell {
  Time length{};
  LimitTimes held{};        // by the worst part of each limit, of those that the activity uses
  bool is_program = false;  // SMs and cores also wait for their own results, unlike engines

  /// What each limit is to blame for. These add up to the length, or to less.
  LimitTimes divide() const;
};

}  // namespace uvasim::driver
