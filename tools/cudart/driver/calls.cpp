#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "tools/cudart/client.hpp"

namespace uvasim::cudart {
namespace {

__attribute__((noinline)) Error forward(const char* name, const Words& words) {
  return request(name, words).error;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

#define FORWARD(name) \
  UVASIM_EXPORT Error name(UVASIM_WORDS) { return forward(#name, UVASIM_PASS_WORDS); }
#include "tools/cudart/driver/forwarded_calls.inc"

UVASIM_EXPORT Error cuTensorMapEncodeTiled(UVASIM_WORDS, Word l) {
  return request(__func__, Words UVASIM_PASS_WORDS, l).error;
}

UVASIM_EXPORT Error cuTensorMapEncodeIm2col(UVASIM_WORDS, Word l, Word m, Word n, Word o) {
  return request(__func__, Words UVASIM_PASS_WORDS, l, m, n, o).error;
}

UVASIM_EXPORT Error cuIpcOpenMemHandle_v2(Word pointer, link::IpcHandle handle, unsigned flags) {
  return request(__func__, pointer, handle, flags).error;
}

UVASIM_EXPORT Error cuIpcOpenMemHandle(Word pointer, link::IpcHandle handle, unsigned flags) {
  return cuIpcOpenMemHandle_v2(pointer, handle, flags);
}

UVASIM_EXPORT Error cuIpcOpenEventHandle(Word event, link::IpcHandle handle) {
  return request(__func__, event, handle).error;
}

// The descriptor is of a file that holds a handle, so that it can be sent to another process.
UVASIM_EXPORT Error cuMemExportToShareableHandle(int* descriptor, Word frames, int type,
                                                 Word flags) {
  link::IpcHandle handle;
  if (descriptor == nullptr) return Error::invalid_value;
  const Error error = request(__func__, &handle, frames, type, flags).error;
  if (error != Error::success) return error;
  *descriptor = memfd_create("uvasim-handle", MFD_CLOEXEC);
  return pwrite(*descriptor, &handle, sizeof handle, 0) == sizeof handle ? error
                                                                         : Error::operating_system;
}

UVASIM_EXPORT Error cuMemImportFromShareableHandle(Word frames, std::intptr_t descriptor,
                                                   int type) {
  link::IpcHandle handle;
  if (pread(static_cast<int>(descriptor), &handle, sizeof handle, 0) != sizeof handle)
    return Error::invalid_value;
  return request(__func__, frames, handle, type).error;
}

// What a link makes lies in the program's own memory until the link is destroyed.
UVASIM_EXPORT Error cuLinkComplete(Word link, void** image, std::size_t* bytes) {
  std::size_t size = 0;
  if (image == nullptr) return Error::invalid_value;
  const Error error = request(__func__, link, &size).error;
  if (error != Error::success) return error;
  if (bytes != nullptr) *bytes = size;
  *image = std::malloc(size);
  return request(link::linked_image_call, link, *image).error;
}

UVASIM_EXPORT Error cuLinkDestroy(Word link) {
  void* image = nullptr;
  const Error error = request(__func__, link, &image).error;
  std::free(image);
  return error;
}

// Here, since it may call the program back.
UVASIM_EXPORT Error cuOccupancyMaxPotentialBlockSize(int* least_grid, int* best, Word function,
                                                     std::size_t (*shared_for)(int),
                                                     std::size_t shared, int limit) {
  constexpr int warp = 32;
  constexpr int sm_count = 16;
  int most = 0;
  int device = 0;
  int sms = 0;
  if (least_grid == nullptr || best == nullptr || limit < 0) return Error::invalid_value;
  Error error = request("cuFuncGetAttribute", &most, 0, function).error;
  if (error != Error::success) return error;
  request("cuCtxGetDevice", &device);
  request("cuDeviceGetAttribute", &sms, sm_count, device);
  if (limit > 0) most = std::min(most, limit);
  *least_grid = *best = 0;
  for (int whole = (most + warp - 1) / warp * warp; whole > 0 && error == Error::success;
       whole -= warp) {
    const int threads = std::min(whole, most);
    int blocks = 0;
    error = request("cuOccupancyMaxActiveBlocksPerMultiprocessor", &blocks, function, threads,
                    shared_for != nullptr ? shared_for(threads) : shared)
                .error;
    if (blocks * sms * threads <= *least_grid * *best) continue;
    *least_grid = blocks * sms;
    *best = threads;
  }
  return error;
}

UVASIM_EXPORT Error cuOccupancyMaxPotentialBlockSizeWithFlags(int* least_grid, int* best,
                                                              Word function,
                                                              std::size_t (*shared_for)(int),
                                                              std::size_t shared, int limit) {
  return cuOccupancyMaxPotentialBlockSize(least_grid, best, function, shared_for, shared, limit);
}

// NOLINTEND(readability-identifier-naming)

}  // namespace uvasim::cudart
