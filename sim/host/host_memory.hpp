#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "sim/base/diagnostics.hpp"

namespace uvasim {

/// What this process can still take of the memory of the computer that runs it.
struct SpareMemory {
  std::uint64_t bytes = 0;
  std::string_view bound;  // for people: "on this computer"
};

/// Before the kernel would kill it: what is available with swap, or less in its control group or
/// one above that. /proc and /sys are looked for in `root`.
SpareMemory spare_host_memory(const std::string& root = "");

/// Throws an InputError if so much more does not fit there, or under `ulimit -v` or `-d`.
/// `who_needs` starts the message: "the buffers need".
void require_host_memory(std::uint64_t bytes, std::string_view who_needs,
                         const SourceLocation& where);

/// Throws std::bad_alloc when memory has nearly run out, which an allocation would not: Linux
/// grants it, and kills the process when it is used. Cheap enough to call very often.
void watch_host_memory();

/// The most memory that this process has had.
std::uint64_t peak_rss_bytes();

}  // namespace uvasim
