#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/units.hpp"

namespace uvasim::report {

/// A piece of work, or on a long run several that followed closely.
struct Span {
  enum class Kind : std::uint8_t {
    kernel,
    copy,
    dma,
    faults,
    migration,
    cpu,
    call,
    waiting,
    other
  };

  Kind kind = Kind::other;
  std::string name;
  Time start{};
  Time end{};
  std::uint64_t bytes = 0;
  std::uint64_t faults = 0;
  std::optional<std::uint32_t> thread;  // that asked for it
  std::uint64_t count = 1;
  Time idle{};  // between the pieces

  Time busy() const { return end - start - idle; }
  /// "12 × add" for several.
  std::string title() const { return count > 1 ? std::to_string(count) + " × " + name : name; }
};

constexpr std::string_view name_of(Span::Kind kind) {
  constexpr std::array<std::string_view, 9> names{"kernel",      "copy or fill", "DMA",
                                                  "page faults", "migration",    "CPU work",
                                                  "driver call", "waiting",      "other"};
  return names.at(static_cast<std::size_t>(kind));
}

/// A thread, stream or engine. What goes on at once is in different lanes.
struct Track {
  std::string group;  // "host", "streams" or a device
  std::string name;
  std::vector<std::vector<Span>> lanes;  // each in order of time
};

/// How much of something there was in each interval of the run.
struct Series {
  enum class Kind : std::uint8_t { link_bytes, tlb_misses, busy_nanoseconds };

  Kind kind = Kind::link_bytes;
  std::string name;
  std::vector<double> amounts;
  std::vector<double> wire_nanoseconds;  // that a link's bytes take
  double in_window = 0;                  // the sum of the amounts since the warm-up
};

struct Timeline {
  std::vector<Track> tracks;
  Time resolution{};  // the longest that merged spans can be, unless they overlapped
  std::vector<Series> series;
  Time interval{};
};

/// The unit in which people see a series, and its amounts in that unit.
std::string_view unit_of(const Series& series);
std::vector<double> rates_of(const Series& series, Time interval);

}  // namespace uvasim::report
