#pragma once

#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "sim/base/diagnostics.hpp"

namespace uvasim::fuzz {

/// Each harness defines it. Whatever the bytes, it must return or throw an InputError with a place.
void try_bytes(std::string_view bytes);

inline void insist(bool holds, const char* claim) {
  if (holds) return;
  std::fprintf(stderr, "it is not true that %s\n", claim);
  std::abort();
}

/// `read` may refuse its input, but only with an error that has a place.
template <class Read>
void attempt(Read read) try {
  read();
} catch (const InputError& error) {
  if (!error.where().file) std::fprintf(stderr, "%s\n", error.what());
  insist(error.where().file != nullptr, "an error has a place");
}

}  // namespace uvasim::fuzz

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const unsigned char* data, std::size_t size);
