#include <atomic>

#include "tools/cudart/runtime/errors.hpp"

namespace uvasim::cudart {
namespace {

UVASIM_THREAD_LOCAL Error last_error = Error::success;
std::atomic<Error> sticky_error;

}  // namespace

Error note(const link::Reply& reply) {
  if (reply.error != Error::success && reply.error != Error::not_ready) last_error = reply.error;
  sticky_error = reply.sticky_error;
  return reply.error;
}

// NOLINTBEGIN(readability-identifier-naming)

UVASIM_EXPORT Error cudaPeekAtLastError() {
  return last_error != Error::success ? last_error : sticky_error.load();
}

UVASIM_EXPORT Error cudaGetLastError() {
  const Error error = cudaPeekAtLastError();
  last_error = Error::success;
  return error;
}

UVASIM_EXPORT const char* cudaGetErrorName(Error error) { return describe(error).name; }
UVASIM_EXPORT const char* cudaGetErrorString(Error error) { return describe(error).meaning; }

// NOLINTEND(readability-identifier-naming)

}  // namespace uvasim::cudart
