#include <algorithm>
#include <limits>

#include <cmath>
#include "models/driver/launches/launch_limits.hpp"
#include "models/frontends/cuda/api/identities.hpp"
#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/launches.hpp"

namespace uvasim::runtime {
namespace {

/// A field of cudaDeviceProp, and the cudaDeviceAttr that gives the same, or 0.
struct Property {
  enum Form : std::uint8_t { integer, size, only_in_12, no_field };

  int attribute = 0;
  std::uint64_t value = 0;
  Form form = integer;
};

constexpr int last_attribute = 147;

std::uint64_t flag(bool holds) { return holds ? 1 : 0; }

/// In the order of the struct, from totalGlobalMem on. The limits of textures are an H100's.
std::vector<Property> properties_of(Runtime& runtime, int ordinal) {
  using driver::max_block, driver::max_grid;
  constexpr auto size = Property::size;
  constexpr auto old = Property::only_in_12;
  constexpr auto apart = Property::no_field;
  const DeviceId id = runtime.device_at(ordinal).id;
  const std::uint64_t place = runtime.place_of(ordinal);
  const driver::DeviceFacts facts = runtime.process.facts_of(id);
  const gpu::GpuSettings& gpu = runtime.process.gpu_settings(id);
  const gpu::SmSettings& sm = gpu.sm;
  const std::uint64_t is_unified = flag(!facts.is_separate);
  const std::uint64_t shares_tables = flag(facts.shares_tables);
  const std::uint64_t is_coherent = flag(facts.is_coherent);
  const std::uint32_t capability = gpu.compute_capability;
  const std::uint64_t is_discrete = flag(!facts.is_integrated);
  const std::uint64_t fp64_ratio = std::max(
      std::lround(gpu.exact_cycles(sm.fp64.interval) / gpu.exact_cycles(sm.fp32.interval)), 1L);
  const std::uint64_t bus_bits = std::uint64_t{gpu.memory.channels} * 64;
  const auto kilohertz = [](double hertz) { return static_cast<std::uint64_t>(hertz / 1e3); };
  const double memory_hertz =
      gpu.memory.bandwidth.bytes_per_second * 4 / static_cast<double>(bus_bits);
  // clang-format off
  return {
      {0, facts.memory_bytes, size},
      {8, std::min(default_shared_limit, shared_limit_of(sm)), size},
      {12, sm.registers}, {10, simt::warp_size}, {11, 0x7FFF'FFFF, size},  // regsPerBlock to memPitch
      {1, simt::max_block_threads},
      {2, max_block.x}, {3, max_block.y}, {4, max_block.z},
      {5, max_grid.x}, {6, max_grid.y}, {7, max_grid.z},
      {13, kilohertz(gpu.clock.hertz), old},
      {9, 64 * KiB, size},                                    // totalConstMem
      {75, capability / 10}, {76, capability % 10},
      {14, 512, size}, {51, 32, size},                        // alignments of textures and pitches
      {15, 1, old},                                           // deviceOverlap
      {16, gpu.sms},
      {17, flag(gpu.watchdog.amount > 0), old},
      {18, flag(facts.is_integrated)},
      {19, 1}, {20, 0, old},                                  // canMapHostMemory, computeMode
      {21, 131072}, {77, 32768}, {69, 1 << 28, old},          // 1-D textures: plain, mipmapped, linear
      {22, 131072}, {23, 65536}, {73, 32768}, {74, 32768},    // 2-D: plain, mipmapped
      {70, 131072}, {71, 65000}, {72, 2097120}, {45, 32768}, {46, 32768},  // linear, gathered
      {24, 16384}, {25, 16384}, {26, 16384}, {47, 8192}, {48, 8192}, {49, 32768},  // 3-D
      {52, 32768}, {42, 32768}, {43, 2048},                   // cubes, layered 1-D
      {27, 32768}, {28, 32768}, {29, 2048}, {53, 32768}, {54, 2046},  // layered 2-D and cubes
      {55, 32768}, {56, 131072}, {57, 65536}, {58, 16384}, {59, 16384}, {60, 16384},  // surfaces
      {61, 32768}, {62, 2048}, {63, 32768}, {64, 32768}, {65, 2048},
      {66, 32768}, {67, 32768}, {68, 2046}, {30, 512, size},
      {31, 1}, {32, is_discrete},                                  // concurrentKernels, ECCEnabled
      {33, place + 1}, {34, 0}, {50, 0},  // PCI bus, device, domain
      {35, 0},                                                // tccDriver
      {40, gpu.copy_engines.count},
      {41, is_unified},
      {36, kilohertz(memory_hertz), old}, {37, bus_bits},
      {38, gpu.l2_cache.size}, {108, 0},                      // and its persisting part
      {39, std::uint64_t{sm.max_warps} * simt::warp_size},
      {78, 1}, {79, 1}, {80, 1},                              // stream priorities, global and local L1
      {81, sm.shared_memory, size}, {82, sm.registers},
      {83, flag(capability >= 30)}, {84, 0}, {85, place},  // managedMemory, the board
      {86, is_coherent},                                      // hostNativeAtomicSupported
      {87, fp64_ratio, old},                                  // singleToDoublePrecisionPerfRatio
      {88, flag(facts.reaches_pageable)},                              // pageableMemoryAccess
      {89, flag(capability >= 60)}, {90, flag(capability >= 60)},                                  // concurrentManagedAccess, preemption
      {91, is_unified},                                       // canUseHostPointerForRegisteredMem
      {95, 1}, {96, 0, old},                                  // cooperative launch, on several GPUs
      {97, shared_limit_of(sm), size},
      {100, shares_tables}, {101, 0},                         // host's tables, direct managed access
      {106, sm.max_blocks}, {109, 0},                         // and the access policy's window
      {111, sm.shared_reserved, size},
      {99, 1}, {112, 0}, {113, 1}, {114, 0},                  // registering, sparse arrays, read-only
      {115, 1},                                               // memoryPoolsSupported
      {116, flag(capability >= 30) & is_discrete}, {117, 0},  // GPUDirect RDMA, and flushing its writes
      {118, capability >= 80 ? 100 * is_discrete : 0},        // which the owner sees in order
      {119, 0}, {121, 0}, {125, 1},                           // pools' handles, deferred arrays, IPC events
      {120, flag(capability >= 90)},                          // clusterLaunch
      {127, flag(capability >= 90), apart},                   // tensor maps
      {44, 1, apart},                                         // gathering from textures
      {102, is_unified, apart}, {103, is_unified, apart},     // virtual memory, and its descriptors
      {141, is_unified, apart}, {145, is_unified, apart},     // the same of the host
      {131, static_cast<std::uint64_t>(-1), apart},           // its memory is no NUMA node
  };
  // clang-format on
}

std::string name_of(Runtime& runtime, int ordinal) {
  return "uvasim " + runtime.process.name_of(runtime.device_at(ordinal).id);
}

void get_properties(Caller& caller, Address target, int ordinal) {
  constexpr std::size_t name_bytes = 256;
  constexpr std::size_t identity_bytes = 32;  // UUID, LUID and its mask
  const bool is_12 = caller.cuda_major == 12;
  const std::vector<Property> properties = properties_of(caller.runtime, ordinal);
  std::string bytes = name_of(caller.runtime, ordinal);
  bytes.resize(std::min(bytes.size(), name_bytes - 1));
  bytes.resize(name_bytes);
  const Uuid uuid = uuid_of(caller.runtime.place_of(ordinal));
  bytes.append(uuid.begin(), uuid.end());
  bytes.resize(name_bytes + identity_bytes);
  for (const Property& property : properties) {
    if (property.form == Property::no_field || (property.form == Property::only_in_12 && !is_12))
      continue;
    const std::size_t width = property.form == Property::size ? sizeof(Size) : sizeof(int);
    bytes.resize(round_up(bytes.size(), width));
    bytes.append(reinterpret_cast<const char*>(&property.value), width);
  }
  bytes.resize(is_12 ? 1032 : 1008);  // the rest are features that are missing
  caller.store_bytes(target, std::as_bytes(std::span(bytes)));
}

void get_attribute(Caller& caller, Out<int> value, int attribute, int ordinal) {
  const std::vector<Property> properties = properties_of(caller.runtime, ordinal);
  require(attribute > 0 && attribute <= last_attribute);
  const auto found = std::ranges::find(properties, attribute, &Property::attribute);
  const auto whole = static_cast<std::int64_t>(found != properties.end() ? found->value : 0);
  caller.store(value,
               static_cast<int>(std::min<std::int64_t>(whole, std::numeric_limits<int>::max())));
}

void get_name(Caller& caller, Address text, int length, int ordinal) {
  caller.store_text(text, static_cast<Size>(std::max(length, 0)), name_of(caller.runtime, ordinal));
}

void get_uuid(Caller& caller, Out<Uuid> uuid, int ordinal) {
  caller.store(uuid, uuid_of(caller.runtime.place_of(ordinal)));
}

void get_total_memory(Caller& caller, Out<Size> bytes, int ordinal) {
  caller.store(bytes, properties_of(caller.runtime, ordinal).front().value);
}

void get_compute_capability(Caller& caller, Out<int> major, Out<int> minor, int ordinal) {
  get_attribute(caller, major, 75, ordinal);
  get_attribute(caller, minor, 76, ordinal);
}

void get_memory_info(Caller& caller, Out<Size> free, Out<Size> total) {
  Runtime& runtime = caller.runtime;
  caller.store_if_wanted(free, runtime.process.free_bytes_of(caller.device()));
  caller.store_if_wanted(total, properties_of(runtime, caller.thread.ordinal).front().value);
}

void get_linear_texture_width(Caller& caller, Out<Size> width) { caller.store(width, 1 << 28); }

const CallRegistration property_calls{
    {"cudaGetDeviceProperties", get_properties, ApiCall::ignores_faults},
    {"cudaDeviceGetAttribute", get_attribute, ApiCall::ignores_faults},
    {"cuDeviceGetName", get_name, ApiCall::needs_no_context},
    {"cuDeviceGetUuid", get_uuid, ApiCall::needs_no_context},
    {"cuDeviceGetUuid_v2", get_uuid, ApiCall::needs_no_context},
    {"cuDeviceTotalMem_v2", get_total_memory, ApiCall::needs_no_context},
    {"cuDeviceComputeCapability", get_compute_capability, ApiCall::needs_no_context},
    {"cudaMemGetInfo", get_memory_info},
    {"cudaDeviceGetTexture1DLinearMaxWidth", get_linear_texture_width},
};

}  // namespace
}  // namespace uvasim::runtime
