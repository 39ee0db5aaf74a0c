#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace uvasim::fuzz {

/// Each harness defines it. Whatever the bytes, it must return or throw an InputError with a place.
void try_bytes(std::string_view bytes);

inline void insist(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "it is not true that %s\n", claim);
  std::abort();
}

}  // namespace uvasim::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const unsigned char* data, std::size_t size);
