#pragma once

#include <cstring>

#include "sim/formats/cuda/runtime_link.hpp"

#define UVASIM_EXPORT extern "C" __attribute__((visibility("default")))
// A signal handler may use these.
#define UVASIM_THREAD_LOCAL thread_local __attribute__((tls_model("initial-exec")))

#ifndef UVASIM_CUDA_MAJOR
#define UVASIM_CUDA_MAJOR 0
#endif

/// The stand-ins for libcudart and libcuda. They know little of CUDA: they pass calls to the
/// simulator, which reads and writes the program's memory through orders. What they share is in
/// `core`, a library of its own, since a process may have them all.
namespace uvasim::cudart {

using cuda::Error;
namespace link = cuda::link;

using Word = std::uint64_t;
/// Nearly all arguments are integers and pointers, each of which has a register or a word of the
/// stack. So one signature serves: the simulator ignores what a function does not take.
#define UVASIM_WORDS \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k
#define UVASIM_PASS_WORDS \
  { a, b, c, d, e, f, g, h, i, j, k }
using Words = std::array<Word, 11>;

/// Waits for the simulator's answer, and carries out its effects.
UVASIM_EXPORT void uvasim_exchange(const link::Call* call, link::Reply* reply);

template <class... Arguments>
link::Reply request(const char* name, const Arguments&... arguments) {
  link::Call call{.cuda_major = UVASIM_CUDA_MAJOR};
  std::strncpy(call.name.data(), name, call.name.size() - 1);
  std::uint64_t* word = call.words.data();
  // NOLINTNEXTLINE(bugprone-sizeof-expression)
  ((std::memcpy(word, &arguments, sizeof(Arguments)), word += (sizeof(Arguments) + 7) / 8), ...);
  link::Reply reply;
  uvasim_exchange(&call, &reply);
  return reply;
}

}  // namespace uvasim::cudart
