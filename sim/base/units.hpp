#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <string>

namespace uvasim {

/// Simulated time, both instants and spans.
using Time = std::chrono::duration<std::int64_t, std::pico>;
using Cycle = std::int64_t;
using namespace std::chrono_literals;

inline constexpr std::uint64_t KiB = 1024;
inline constexpr std::uint64_t MiB = 1024 * KiB;
inline constexpr std::uint64_t GiB = 1024 * MiB;
inline constexpr std::uint64_t TiB = 1024 * GiB;

constexpr std::uint64_t ceil_div(std::uint64_t value, std::uint64_t unit) {
  return value / unit + (value % unit != 0 ? 1 : 0);
}
constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return ceil_div(value, unit) * unit;
}
constexpr std::uint64_t round_down(std::uint64_t value, std::uint64_t unit) {
  return value - value % unit;
}

constexpr double to_nanoseconds(Time time) { return static_cast<double>(time.count()) / 1e3; }

/// At most 1, and zero if `whole` is.
constexpr double fraction_of(Time part, Time whole) {
  return whole > Time{} ? std::clamp(to_nanoseconds(part) / to_nanoseconds(whole), 0.0, 1.0) : 0;
}

/// The nearest Time to a number of picoseconds that is not negative.
constexpr Time from_picoseconds(double picoseconds) {
  return Time{static_cast<std::int64_t>(2 * picoseconds + 1) / 2};
}
constexpr Time from_nanoseconds(double nanoseconds) { return from_picoseconds(nanoseconds * 1000); }

struct Frequency {
  double hertz = 1e9;

  constexpr Time time_of(double cycles) const { return from_picoseconds(cycles * 1e12 / hertz); }
  constexpr double cycles_in(Time time) const {
    return static_cast<double>(time.count()) * hertz / 1e12;
  }
};

struct Bandwidth {
  double bytes_per_second = 1e9;

  constexpr Time time_of(double bytes) const {
    return from_picoseconds(bytes * 1e12 / bytes_per_second);
  }
};

/// A delay as the user wrote it: a time, or cycles of the part that owns the setting.
struct Latency {
  double amount = 0;  // cycles or picoseconds
  bool in_cycles = true;

  static constexpr Latency of_cycles(double cycles) { return {cycles, true}; }
  static constexpr Latency of(Time time) { return {static_cast<double>(time.count()), false}; }

  constexpr Time time(Frequency clock) const {
    return in_cycles ? clock.time_of(amount) : from_picoseconds(amount);
  }
  Cycle cycles(Frequency clock) const {
    return std::llround(in_cycles ? amount : clock.cycles_in(time(clock)));
  }
};

/// For people: "4 KiB", "1.5 MiB", "12.3 us", "6.2 GB/s", "1.98 GHz".
std::string format_bytes(std::uint64_t bytes);
std::string format_time(Time time);
std::string format_bandwidth(Bandwidth bandwidth);
std::string format_frequency(Frequency frequency);

}  // namespace uvasim
