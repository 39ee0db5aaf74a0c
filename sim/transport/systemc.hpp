#pragma once

#include <cstring>
#include <systemc>
#include <tlm>

#include "sim/base/units.hpp"

namespace uvasim {

/// The kernel's resolution. One of the two is 1, and by default both are.
struct TimeScale {
  std::uint64_t ticks = 1;        // in a picosecond
  std::uint64_t picoseconds = 1;  // in a tick

  bool is_plain() const { return ticks == picoseconds; }
};
inline TimeScale time_scale;

/// Rounded up to whole ticks.
inline sc_core::sc_time to_systemc(Time time) {
  auto value = static_cast<std::uint64_t>(time.count());
  if (!time_scale.is_plain()) [[unlikely]]
    value = (value * time_scale.ticks + time_scale.picoseconds - 1) / time_scale.picoseconds;
  // As sc_time::from_value, whose call into the library would be a fifth of what a hop costs.
  static_assert(sizeof(sc_core::sc_time) == sizeof value);
  sc_core::sc_time converted;
  std::memcpy(static_cast<void*>(&converted), &value, sizeof value);
  return converted;
}

inline Time from_systemc(const sc_core::sc_time& time) {
  std::uint64_t value = time.value();
  if (!time_scale.is_plain()) [[unlikely]]
    value = value * time_scale.picoseconds / time_scale.ticks;
  return Time{static_cast<std::int64_t>(value)};
}

}  // namespace uvasim
