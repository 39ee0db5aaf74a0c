#pragma once

#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

// The part of CUDA's API that the cases use. Errors are given by their numbers.
// NOLINTBEGIN(readability-identifier-naming)
struct dim3 {
  unsigned x = 1, y = 1, z = 1;
};
struct Location {
  int type, id;
};
using Handle = void*;
using std::size_t;

extern "C" {
void** __cudaRegisterFatBinary(const void*);
void __cudaRegisterFunction(void**, const void*, const char*, const char*);
void __cudaRegisterVar(void**, const void*, const char*, const char*);
void __cudaRegisterManagedVar(void**, int**, const char*, const char*);
char __cudaInitModule(void**);
int cudaLaunchKernel(const void*, dim3, dim3, void**, size_t, Handle);
int cudaLaunchCooperativeKernel(const void*, dim3, dim3, void**, size_t, Handle);
int cudaGetLastError();
const char* cudaGetErrorName(int);
int cudaGetDeviceCount(int*);
int cudaDeviceGetAttribute(int*, int, int);
int cudaSetDevice(int);
int cudaDeviceSynchronize();
int cudaDeviceReset();
int cudaDeviceEnablePeerAccess(int, unsigned);
int cudaMalloc(int**, size_t);
int cudaMallocHost(int**, size_t);
int cudaMallocManaged(int**, size_t, unsigned);
int cudaMallocAsync(int**, size_t, Handle);
int cudaFree(void*);
int cudaFreeAsync(void*, Handle);
int cudaHostRegister(void*, size_t, unsigned);
int cudaHostUnregister(void*);
int cudaMemcpy(void*, const void*, size_t, int);
int cudaMemcpyAsync(void*, const void*, size_t, int, Handle);
int cudaMemcpy2D(void*, size_t, const void*, size_t, size_t, size_t, int);
int cudaMemcpyPeer(void*, int, const void*, int, size_t);
int cudaMemcpyPeerAsync(void*, int, const void*, int, size_t, Handle);
int cudaMemcpyToSymbol(const void*, const void*, size_t, size_t, int);
int cudaMemset(void*, int, size_t);
int cudaStreamCreateWithFlags(Handle*, unsigned);
int cudaStreamSynchronize(Handle);
int cudaStreamQuery(Handle);
int cudaStreamWaitEvent(Handle, Handle, unsigned);
int cudaEventCreate(Handle*);
int cudaEventRecord(Handle, Handle);
int cudaEventElapsedTime(float*, Handle, Handle);
int cudaLaunchHostFunc(Handle, void (*)(void*), void*);
int cudaStreamBeginCapture(Handle, int);
int cudaStreamEndCapture(Handle, Handle*);
int cudaGraphInstantiate(Handle*, Handle, unsigned long long);
int cudaGraphLaunch(Handle, Handle);
int cudaMemRangeGetAttribute(int*, size_t, int, const void*, size_t);
int cudaOccupancyMaxActiveBlocksPerMultiprocessor(int*, const void*, int, size_t);
int cudaImportExternalMemory(void*, void*);
int cudaFuncSetCacheConfig(const void*, int);
#if CUDA_MAJOR == 12
int cudaMemPrefetchAsync(const void*, size_t, int, Handle);
#else
int cudaMemPrefetchAsync(const void*, size_t, Location, unsigned, Handle);
#endif
}
// NOLINTEND(readability-identifier-naming)

namespace guest {

enum Kind : unsigned char { to_device = 1, to_host = 2, within_device = 3, inferred = 4 };

constexpr int n = 4096;
constexpr size_t bytes = n * sizeof(int);

/// Each kernel and variable is known by the address of its name.
inline const char* const increase = "increase";
inline const char* const shake_hands = "shake_hands";
inline const char* const count = "count";
inline const char* const contend = "contend";
inline const char* const fetch = "fetch";
inline const char* const greet = "greet";
inline const char* const strange = "strange";
inline const char* const step = "step";
inline int* tally = nullptr;
inline void** binary = nullptr;

inline void expect_at(int line, long got, long expected) {
  if (got == expected) return;
  std::printf("line %d: %ld, not %ld\n", line, got, expected);
  std::exit(99);
}
#define EXPECT(value, expected) guest::expect_at(__LINE__, value, expected)
#define OK(call) EXPECT(call, 0)

inline int launch(const char* kernel, const void* x, unsigned threads = n,
                  Handle stream = nullptr) {
  void* argument = &x;
  const unsigned block = threads % 128 == 0 ? 128 : threads;
  return cudaLaunchKernel(kernel, {threads / block}, {block}, &argument, 0, stream);
}

inline void count_up(int* x) {
  for (int i = 0; i < n; ++i) x[i] = i;
}
/// How many elements are not their index plus `added`.
inline int wrong_in(const int* x, int added) {
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += x[i] != i + added ? 1 : 0;
  return wrong;
}

/// What the program does when its first argument is this name.
struct Case {
  Case(const char* name, std::function<void()> body);
};

}  // namespace guest
