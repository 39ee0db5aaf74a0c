#pragma once

#include <cstdint>

namespace uvasim {

/// The kind of work that an access is for, so that work is not blamed on a part that it never used.
/// Each is a bit, and a set of them is a Flow too.
enum class Flow : std::uint8_t {
  none = 0,
  kernel = 1,
  inward = 2,  // an engine's job, by where its data goes
  outward = 4,
  within = 8,
  paging = 16,
  cpu = 32,
  control = 64,   // doorbells, descriptors, flags and registers
  passing = 128,  // a use for which no work waits
};

constexpr Flow operator|(Flow a, Flow b) {
  return static_cast<Flow>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}
constexpr Flow without(Flow all, Flow some) {
  return static_cast<Flow>(static_cast<unsigned>(all) & ~static_cast<unsigned>(some));
}
constexpr bool overlap(Flow a, Flow b) { return without(a, b) != a; }

inline constexpr Flow engine_flows = Flow::inward | Flow::outward | Flow::within;

}  // namespace uvasim
