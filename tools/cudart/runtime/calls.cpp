#include <cstddef>

#include "tools/cudart/runtime/errors.hpp"

// NOLINTBEGIN(readability-identifier-naming)
namespace uvasim::cudart {

using Dim3 = std::array<unsigned, 3>;
using Extent = std::array<Word, 3>;
using PitchedPointer = std::array<Word, 4>;

struct ChannelFormat {
  int x, y, z, w, kind;
};

namespace {

/// What <<<…>>> says. Working out a kernel's arguments may launch other kernels.
struct Configuration {
  Dim3 grid;
  Dim3 block;
  Word shared;
  Word stream;
};
UVASIM_THREAD_LOCAL std::array<Configuration, 16> configurations;
UVASIM_THREAD_LOCAL std::size_t configuration_count = 0;

__attribute__((noinline)) Error forward(const char* name, const Words& words) {
  return note(request(name, words));
}

}  // namespace

#define FORWARD(name) \
  UVASIM_EXPORT Error name(UVASIM_WORDS) { return forward(#name, UVASIM_PASS_WORDS); }
#include "tools/cudart/runtime/forwarded_calls.inc"

// Those that take structs by value.

#define FORWARD_LAUNCH(name)                                                                \
  UVASIM_EXPORT Error name(Word kernel, Dim3 grid, Dim3 block, Word arguments, Word shared, \
                           Word stream) {                                                   \
    return note(request(#name, kernel, grid, block, arguments, shared, stream));            \
  }
FORWARD_LAUNCH(__cudaLaunchKernel)
FORWARD_LAUNCH(__cudaLaunchKernel_ptsz)
FORWARD_LAUNCH(cudaLaunchKernel)
FORWARD_LAUNCH(cudaLaunchKernel_ptsz)
FORWARD_LAUNCH(cudaLaunchCooperativeKernel)
FORWARD_LAUNCH(cudaLaunchCooperativeKernel_ptsz)

#define FORWARD_FILL(name)                                                                 \
  UVASIM_EXPORT Error name(PitchedPointer target, int value, Extent extent, Word stream) { \
    return note(request(#name, target, value, extent, stream));                            \
  }
FORWARD_FILL(cudaMemset3D)
FORWARD_FILL(cudaMemset3D_ptds)
FORWARD_FILL(cudaMemset3DAsync)
FORWARD_FILL(cudaMemset3DAsync_ptsz)

UVASIM_EXPORT Error cudaMalloc3D(Word result, Extent extent) {
  return note(request(__func__, result, extent));
}
UVASIM_EXPORT Error cudaMalloc3DArray(Word result, Word format, Extent extent, unsigned flags) {
  return note(request(__func__, result, format, extent, flags));
}
UVASIM_EXPORT Error cudaMallocMipmappedArray(Word result, Word format, Extent extent,
                                             unsigned levels, unsigned flags) {
  return note(request(__func__, result, format, extent, levels, flags));
}

UVASIM_EXPORT Error cudaIpcOpenMemHandle(Word pointer, link::IpcHandle handle, unsigned flags) {
  return note(request(__func__, pointer, handle, flags));
}

UVASIM_EXPORT Error cudaIpcOpenEventHandle(Word event, link::IpcHandle handle) {
  return note(request(__func__, event, handle));
}

extern "C" Error cuGetProcAddress_v2(const char*, void**, int, Word, int*);

#define FIND_ENTRY_POINT(suffix, usual_flags)                                                 \
  UVASIM_EXPORT Error cudaGetDriverEntryPointByVersion##suffix(                               \
      const char* name, void** function, int version, Word flags, int* status) {              \
    return cuGetProcAddress_v2(name, function, version, flags != 0 ? flags : (usual_flags),   \
                               status);                                                       \
  }                                                                                           \
  UVASIM_EXPORT Error cudaGetDriverEntryPoint##suffix(const char* name, void** function,      \
                                                      Word flags, int* status) {              \
    return cudaGetDriverEntryPointByVersion##suffix(name, function, 1000 * UVASIM_CUDA_MAJOR, \
                                                    flags, status);                           \
  }
FIND_ENTRY_POINT(, 1)
FIND_ENTRY_POINT(_ptsz, 2)

// Those that give something other than an error. A fat binary's handle is its address, and a
// kernel's that of its host function.

UVASIM_EXPORT Word __cudaRegisterFatBinary(Word binary) {
  request(__func__, binary);
  return binary;
}
UVASIM_EXPORT char __cudaInitModule(Word binary) {
  return request(__func__, binary).error == Error::success ? 1 : 0;
}
UVASIM_EXPORT Error __cudaGetKernel(Word* kernel, Word function) {
  *kernel = function;
  return Error::success;
}
UVASIM_EXPORT ChannelFormat cudaCreateChannelDesc(int x, int y, int z, int w, int kind) {
  return {x, y, z, w, kind};
}

UVASIM_EXPORT unsigned __cudaPushCallConfiguration(Dim3 grid, Dim3 block, Word shared,
                                                   Word stream) {
  if (configuration_count == configurations.size()) {
    return static_cast<unsigned>(note({Error::memory_allocation}));
  }
  configurations[configuration_count++] = {grid, block, shared, stream};
  return 0;
}
UVASIM_EXPORT Error __cudaPopCallConfiguration(Dim3* grid, Dim3* block, Word* shared,
                                               Word* stream) {
  if (configuration_count == 0) return note({Error::missing_configuration});
  const Configuration& top = configurations[--configuration_count];
  *grid = top.grid;
  *block = top.block;
  *shared = top.shared;
  *stream = top.stream;
  return Error::success;
}

}  // namespace uvasim::cudart
// NOLINTEND(readability-identifier-naming)
