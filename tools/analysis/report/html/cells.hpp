#pragma once

#include <cstdint>
#include <string>

#include "tools/analysis/report/phrases.hpp"

/// A zero is an empty cell, so that the figures stand out.
namespace uvasim::report::html {

inline std::string count_cell(std::uint64_t count) { return count > 0 ? with_commas(count) : ""; }
inline std::string bytes_cell(std::uint64_t bytes) { return bytes > 0 ? format_bytes(bytes) : ""; }
inline std::string time_cell(Time time) { return time > Time{} ? format_time(time) : ""; }
inline std::string share_cell(std::uint64_t part, std::uint64_t whole) {
  return part > 0 ? percent(ratio_of(part, whole)) : "";
}

}  // namespace uvasim::report::html
