// The driver API. An H100 with driver 580 passes these cases too.

#include <array>
#include <cstring>
#include <string>

#include "tests/guest/driver.hpp"

namespace guest {
namespace {

const Case contexts("driver-contexts", [] {
  int number = 0;
  Pointer buffer = 0;
  Handle current = &number;
  EXPECT(cuDeviceGetCount(&number), 3);
  EXPECT(cuInit(1), 1);
  OK(cuInit(0));
  EXPECT(cuDeviceGet(&number, 99), 101);
  OK(cuCtxGetCurrent(&current));
  EXPECT(current == nullptr, true);
  EXPECT(cuMemAlloc_v2(&buffer, 4), 201);
  EXPECT(cuCtxPopCurrent_v2(&current), 201);
  EXPECT(cuDevicePrimaryCtxRelease_v2(0), 201);

  Handle own = nullptr;
  Handle primary = nullptr;
  unsigned flags = 0;
  OK(cuCtxCreate_v2(&own, 0, 0));
  OK(cuDevicePrimaryCtxGetState(0, &flags, &number));
  EXPECT(number, 0);
  OK(cuMemAlloc_v2(&buffer, 4));
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  OK(cuCtxPushCurrent_v2(primary));
  OK(cuPointerGetAttribute(&current, 1, buffer));
  EXPECT(current == own, true);
  EXPECT(cuCtxDestroy_v2(primary), 201);
  OK(cuCtxDestroy_v2(own));
  EXPECT(cuMemcpyDtoH_v2(&number, buffer, 4), 1);
  OK(cuCtxPopCurrent_v2(&current));
  EXPECT(current == primary, true);
  EXPECT(cuMemAlloc_v2(&buffer, 4), 709);
});

const Case with_runtime("driver-beside-runtime", [] {
  int* buffer = nullptr;
  Handle current = nullptr;
  Handle primary = nullptr;
  OK(cudaMalloc(&buffer, bytes));
  OK(cuCtxGetCurrent(&current));
  OK(cuDevicePrimaryCtxRetain(&primary, 0));
  EXPECT(current == primary, true);
  OK(cudaMemset(buffer, 0, bytes));
  OK(launch_on(function_in(adder), reinterpret_cast<Pointer>(buffer)));
  OK(cuDevicePrimaryCtxRelease_v2(0));
  EXPECT(word_at(reinterpret_cast<Pointer>(buffer + 127)), 1);
});

const Case driver_memory("driver-memory", [] {
  enter_primary_context();
  Pointer buffer = 0;
  EXPECT(cuMemAlloc_v2(&buffer, 0), 1);
  EXPECT(cuMemAlloc_v2(&buffer, size_t{1} << 45), 2);
  OK(cuMemAlloc_v2(&buffer, 2 * bytes));
  OK(cuMemsetD32_v2(buffer, 0x01020304, size_t{2} * n));
  OK(cuMemsetD16_v2(buffer + 6, 0xAABB, 2));
  OK(cuMemsetD2D32_v2(buffer + 1024, 512, 0x0A0B0C0D, 2, 2));
  EXPECT(cuMemsetD32_v2(buffer + 2, 0, 1), 1);
  EXPECT(word_at(buffer + 4), 0xAABB0304);
  EXPECT(word_at(buffer + 8), 0x0102AABB);
  EXPECT(word_at(buffer + 1536 + 4), 0x0A0B0C0D);
  EXPECT(word_at(buffer + 1536 + 8), 0x01020304);
  OK(cuMemcpyDtoD_v2(buffer + bytes, buffer, 8));
  EXPECT(word_at(buffer + bytes + 4), 0xAABB0304);

  Pointer start = 0;
  size_t size = 0;
  unsigned type = 0;
  OK(cuMemGetAddressRange_v2(&start, &size, buffer + 100));
  EXPECT(start == buffer && size == 2 * bytes, true);
  EXPECT(cuMemGetAddressRange_v2(&start, &size, 4096), 500);
  OK(cuPointerGetAttribute(&type, 2, buffer));
  EXPECT(type, 2);
  EXPECT(cuPointerGetAttribute(&type, 2, reinterpret_cast<Pointer>(&type)), 1);
  EXPECT(cuPointerGetAttribute(&start, 4, buffer), 1);

  Handle waiter = nullptr;
  Handle writer = nullptr;
  OK(cuStreamCreate(&waiter, 1));
  OK(cuStreamCreate(&writer, 1));
  OK(cuStreamWriteValue32_v2(writer, buffer, 0x7000'0000, 0));
  OK(cuStreamWaitValue32_v2(waiter, buffer, 0x6000'0000, 0));
  OK(cuStreamSynchronize(waiter));
  EXPECT(word_at(buffer), 0x7000'0000);
  EXPECT(cuMemFree_v2(buffer + 8), 1);
  OK(cuMemFree_v2(buffer));
});

const Case modules("driver-modules", [] {
  enter_primary_context();
  Handle module = nullptr;
  Handle add = nullptr;
  Pointer buffer = 0;
  Pointer amount = 0;
  size_t size = 0;
  int value = 5;
  EXPECT(cuModuleLoad(&module, "/no/such.ptx"), 301);
  std::array<char, 1024> log{};
  std::array<int, 2> options{5, 6};
  std::array<std::uintptr_t, 2> values{reinterpret_cast<std::uintptr_t>(log.data()), log.size()};
  EXPECT(cuModuleLoadDataEx(&module, ".version 7.0\n.target sm_70\n.entry {", 2, options.data(),
                            reinterpret_cast<void**>(values.data())),
         218);
  EXPECT(log[0] != 0, true);

  OK(cuModuleLoadData(&module, adder));
  EXPECT(cuModuleGetFunction(&add, module, "sub"), 500);
  EXPECT(cuModuleGetGlobal_v2(&amount, &size, module, "sum"), 500);
  OK(cuModuleGetFunction(&add, module, "add"));
  OK(cuModuleGetGlobal_v2(&amount, &size, module, "amount"));
  EXPECT(size == 4, true);
  OK(cuMemcpyHtoD_v2(amount, &value, 4));
  OK(cuMemAlloc_v2(&buffer, bytes));
  OK(cuMemsetD32_v2(buffer, 1, n));
  OK(launch_on(add, buffer, n));
  size = sizeof buffer;
  std::array<std::uintptr_t, 5> packed{1, reinterpret_cast<std::uintptr_t>(&buffer), 2,
                                       reinterpret_cast<std::uintptr_t>(&size), 0};
  auto** const extra = reinterpret_cast<void**>(packed.data());
  OK(cuLaunchKernel(add, 1, 1, 1, 128, 1, 1, 0, nullptr, nullptr, extra));
  EXPECT(word_at(buffer), 11);
  EXPECT(word_at(buffer + bytes - 4), 6);
  EXPECT(cuLaunchKernel(add, 1, 1, 1, 2048, 1, 1, 0, nullptr, nullptr, extra), 1);
  EXPECT(cuLaunchKernel(add, 1, 1, 1, 128, 1, 1, 0, nullptr, nullptr, nullptr), 1);
  EXPECT(launch_on(nullptr, buffer), 400);

  int blocks = 0;
  OK(cuFuncGetAttribute(&value, 0, add));
  EXPECT(value, 1024);
  OK(cuOccupancyMaxPotentialBlockSize(
      &blocks, &value, add, [](int threads) { return static_cast<size_t>(threads) * 64; }, 0, 0));
  EXPECT(value, 512);
  OK(cuModuleUnload(module));

  Handle kernel = nullptr;
  OK(cuLibraryLoadData(&module, adder, nullptr, nullptr, 0, nullptr, nullptr, 0));
  OK(cuLibraryGetKernel(&kernel, module, "add"));
  OK(cuKernelGetFunction(&add, kernel));
  OK(launch_on(add, buffer));
  OK(launch_on(kernel, buffer));
  EXPECT(word_at(buffer), 13);
});

// Each part has a variable of its own by one name, and both define a weak function.
const Case linking("driver-linking", [] {
  enter_primary_context();
  const std::string start = R"(.version 7.0
.target sm_70
.address_size 64
.weak .func (.param .b32 r) ten() { st.param.b32 [r], 10; ret; }
)";
  const std::string caller = start + R"(.global .u32 own = 1;
.extern .func (.param .b32 r) other();
.visible .entry add(.param .u64 x) {
  .reg .b32 %r<2>; .reg .b64 %d;
  { .param .b32 r; call (r), other, (); ld.param.b32 %r0, [r]; }
  ld.param.u64 %d, [x]; ld.global.u32 %r1, [own]; add.u32 %r0, %r0, %r1; st.global.u32 [%d], %r0;
})";
  const std::string callee = start + R"(.global .u32 own = 200;
.visible .func (.param .b32 r) other() {
  .reg .b32 %r<2>;
  { .param .b32 t; call (t), ten, (); ld.param.b32 %r0, [t]; }
  ld.global.u32 %r1, [own]; add.u32 %r0, %r0, %r1; st.param.b32 [r], %r0; ret;
})";
  Handle link = nullptr;
  void* image = nullptr;
  size_t size = 0;
  OK(cuLinkCreate_v2(0, nullptr, nullptr, &link));
  for (const std::string* part : {&caller, &callee})
    OK(cuLinkAddData_v2(link, 1, part->c_str(), part->size() + 1, "part", 0, nullptr, nullptr));
  OK(cuLinkComplete(link, &image, &size));
  const std::string kept(static_cast<const char*>(image), size);
  OK(cuLinkDestroy(link));
  Pointer buffer = 0;
  OK(cuMemAlloc_v2(&buffer, bytes));
  OK(launch_on(function_in(kept.data()), buffer));
  EXPECT(word_at(buffer), 211);
});

const Case entry_points("driver-entry-points", [] {
  const auto find = [](const char* name, int version, std::uint64_t flags = 0) {
    void* function = nullptr;
    int status = 0;
    OK(cuGetProcAddress_v2(name, &function, version, flags, &status));
    EXPECT(status != 0, function == nullptr);
    return function;
  };
  EXPECT(find("cuNothing", 12000) == nullptr, true);
  EXPECT(find("cuCtxCreate", 11030) != find("cuCtxCreate", 13000), true);
  EXPECT(find("cuMemcpyHtoD", 12000, 2) != find("cuMemcpyHtoD", 12000), true);
  EXPECT(find("cuInit", 12000, 2) == find("cuInit", 12000), true);
  enter_primary_context();
  Pointer buffer = 0;
  OK(reinterpret_cast<decltype(&cuMemAlloc_v2)>(find("cuMemAlloc", 12000))(&buffer, 4));
  OK(cuMemFree_v2(buffer));
  const char* name = nullptr;
  OK(cuGetErrorName(201, &name));
  OK(std::strcmp(name, "CUDA_ERROR_INVALID_CONTEXT"));
  EXPECT(cuGetErrorName(12345, &name), 1);
});

}  // namespace
}  // namespace guest
