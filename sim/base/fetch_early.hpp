#pragma once

#include <cstddef>

namespace uvasim {

/// Has the host fetch a line into its cache.
inline void fetch_early(const void* address) {
  __builtin_prefetch(address);
  // Or GCC takes a function that only prefetches to do nothing, and drops the calls of it.
  asm volatile("");  // NOLINT(hicpp-no-assembler)
}

inline void fetch_early(const void* start, std::size_t bytes) {
  for (std::size_t line = 0; line < bytes; line += 64)
    fetch_early(static_cast<const std::byte*>(start) + line);
}

}  // namespace uvasim
