#pragma once

#include <cstdint>

#include "tests/guest/guest.hpp"

// The part of CUDA's driver API that the cases use.
// NOLINTBEGIN(readability-identifier-naming)
using Pointer = std::uint64_t;

struct MemoryKind {
  int type = 1;
  int handle_types = 0;
  Location location{1, 0};
  void* for_windows = nullptr;
  std::uint64_t flags = 0;
};
struct Access {
  Location location;
  int rights;
};

extern "C" {
int cuInit(unsigned);
int cuGetErrorName(int, const char**);
int cuGetProcAddress_v2(const char*, void**, int, std::uint64_t, int*);
int cuDeviceGet(int*, int);
int cuDeviceGetCount(int*);
int cuDeviceGetAttribute(int*, int, int);
int cuDevicePrimaryCtxRetain(Handle*, int);
int cuDevicePrimaryCtxRelease_v2(int);
int cuDevicePrimaryCtxGetState(int, unsigned*, int*);
int cuCtxCreate_v2(Handle*, unsigned, int);
int cuCtxDestroy_v2(Handle);
int cuCtxSetCurrent(Handle);
int cuCtxGetCurrent(Handle*);
int cuCtxPushCurrent_v2(Handle);
int cuCtxPopCurrent_v2(Handle*);
int cuCtxGetDevice(int*);
int cuCtxSynchronize();
int cuModuleLoad(Handle*, const char*);
int cuModuleLoadData(Handle*, const void*);
int cuModuleLoadDataEx(Handle*, const void*, unsigned, int*, void**);
int cuModuleUnload(Handle);
int cuModuleGetFunction(Handle*, Handle, const char*);
int cuModuleGetGlobal_v2(Pointer*, size_t*, Handle, const char*);
int cuLibraryLoadData(Handle*, const void*, int*, void**, unsigned, int*, void**, unsigned);
int cuLibraryGetKernel(Handle*, Handle, const char*);
int cuKernelGetFunction(Handle*, Handle);
int cuLinkCreate_v2(unsigned, int*, void**, Handle*);
int cuLinkAddData_v2(Handle, int, const void*, size_t, const char*, unsigned, int*, void**);
int cuLinkComplete(Handle, void**, size_t*);
int cuLinkDestroy(Handle);
int cuFuncGetAttribute(int*, int, Handle);
int cuOccupancyMaxPotentialBlockSize(int*, int*, Handle, size_t (*)(int), size_t, int);
int cuLaunchKernel(Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                   Handle, void**, void**);
int cuLaunchKernelEx(const void*, Handle, void**, void**);
int cuFuncSetAttribute(Handle, int, int);
int cuOccupancyMaxActiveClusters(int*, Handle, const void*);
int cuTensorMapEncodeTiled(void*, int, unsigned, Pointer, const std::uint64_t*,
                           const std::uint64_t*, const unsigned*, const unsigned*, int, int, int,
                           int);
int cuTensorMapReplaceAddress(void*, Pointer);
int cuMemAlloc_v2(Pointer*, size_t);
int cuMemFree_v2(Pointer);
int cuMemGetInfo_v2(size_t*, size_t*);
int cuMemGetAddressRange_v2(Pointer*, size_t*, Pointer);
int cuPointerGetAttribute(void*, int, Pointer);
int cuMemcpyHtoD_v2(Pointer, const void*, size_t);
int cuMemcpyDtoH_v2(void*, Pointer, size_t);
int cuMemcpyDtoD_v2(Pointer, Pointer, size_t);
int cuMemsetD16_v2(Pointer, unsigned short, size_t);
int cuMemsetD32_v2(Pointer, unsigned, size_t);
int cuMemsetD2D32_v2(Pointer, size_t, unsigned, size_t, size_t);
int cuStreamCreate(Handle*, unsigned);
int cuStreamSynchronize(Handle);
int cuStreamWriteValue32_v2(Handle, Pointer, unsigned, unsigned);
int cuStreamWaitValue32_v2(Handle, Pointer, unsigned, unsigned);
int cuMemGetAllocationGranularity(size_t*, const MemoryKind*, int);
int cuMemAddressReserve(Pointer*, size_t, size_t, Pointer, std::uint64_t);
int cuMemAddressFree(Pointer, size_t);
int cuMemCreate(std::uint64_t*, size_t, const MemoryKind*, std::uint64_t);
int cuMemRelease(std::uint64_t);
int cuMemMap(Pointer, size_t, size_t, std::uint64_t, std::uint64_t);
int cuMemUnmap(Pointer, size_t);
int cuMemSetAccess(Pointer, size_t, const Access*, size_t);
int cuMemGetAccess(std::uint64_t*, const Location*, Pointer);
int cuMemRetainAllocationHandle(std::uint64_t*, Pointer);
int cuMemExportToShareableHandle(int*, std::uint64_t, int, std::uint64_t);
int cuMemImportFromShareableHandle(std::uint64_t*, std::intptr_t, int);
}
// NOLINTEND(readability-identifier-naming)

namespace guest {

/// `add(int* x)` gives each thread's element `amount` more, which starts as 1.
inline constexpr const char* adder = R"(.version 7.0
.target sm_70
.address_size 64
.visible .global .u32 amount = 1;
.visible .entry add(.param .u64 x) {
  .reg .b32 %r<4>; .reg .b64 %d;
  ld.param.u64 %d, [x]; mov.u32 %r0, %ctaid.x; mov.u32 %r1, %tid.x; mad.lo.u32 %r0, %r0, 128, %r1;
  mad.wide.u32 %d, %r0, 4, %d;
  ld.global.u32 %r2, [%d]; ld.global.u32 %r3, [amount]; add.u32 %r2, %r2, %r3;
  st.global.u32 [%d], %r2;
})";

inline void enter_primary_context(int device = 0) {
  Handle context = nullptr;
  OK(cuInit(0));
  OK(cuDevicePrimaryCtxRetain(&context, device));
  OK(cuCtxSetCurrent(context));
}

inline Handle function_in(const void* image, const char* name = "add") {
  Handle module = nullptr;
  Handle function = nullptr;
  OK(cuModuleLoadData(&module, image));
  OK(cuModuleGetFunction(&function, module, name));
  return function;
}

inline int launch_on(Handle function, Pointer x, unsigned threads = 128) {
  void* argument = &x;
  return cuLaunchKernel(function, threads / 128, 1, 1, 128, 1, 1, 0, nullptr, &argument, nullptr);
}

inline unsigned word_at(Pointer address) {
  unsigned word = 0;
  OK(cuMemcpyDtoH_v2(&word, address, sizeof word));
  return word;
}

}  // namespace guest
