#pragma once

#include <cstdint>

#include <string_view>
#include "sim/base/units.hpp"
#include "sim/ptx/simt/memory_access.hpp"

namespace uvasim::trace {

/// The second line of a recording of pages, which is replayed with sampling unless told otherwise.
inline constexpr std::string_view pages_line = "# of pages";
/// The last of a recording's.
inline constexpr std::string_view footprint_columns = ",pattern,share,fetches,request,duration_ns";

/// Adjacent bytes of a footprint. Rows that follow each other and are used alike make one part.
struct FootprintRow {
  static constexpr std::uint64_t most_bytes = 256 * TiB;
  static constexpr double most_fetches = 1e12;
  static bool is_too_much(std::uint64_t bytes, double fetches) {
    return bytes > most_bytes || static_cast<double>(ceil_div(bytes, 128)) * fetches > 1e15;
  }

  struct Use {
    simt::AccessKind kind = simt::AccessKind::load;
    bool is_random = false;
    std::uint32_t request_bytes = 128;
    double share = 1;
    double fetches = 1;

    bool operator==(const Use&) const = default;
  };

  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  Use use;
};

}  // namespace uvasim::trace
