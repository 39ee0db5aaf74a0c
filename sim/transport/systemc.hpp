#pragma once

#include <cstring>
#include <systemc>
#include <tlm>

#include "sim/base/units.hpp"

namespace uvasim {

// SystemC's default resolution is the picosecond, as is Time's.
inline sc_core::sc_time to_systemc(Time time) {
  // As sc_time::from_value, whose call into the library would be a fifth of what a hop costs.
  static_assert(sizeof(sc_core::sc_time) == sizeof time);
  sc_core::sc_time converted;
  std::memcpy(static_cast<void*>(&converted), &time, sizeof time);
  return converted;
}
inline Time from_systemc(const sc_core::sc_time& time) {
  return Time{static_cast<std::int64_t>(time.value())};
}

}  // namespace uvasim
