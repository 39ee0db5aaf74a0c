#include <fmt/format.h>

#include <array>

#include <bit>

#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

enum Choice : std::uint8_t { device_flags, cache_preference, bank_size };

// By cudaLimit.
constexpr std::array<Size, 7> default_limits{1 * KiB, 1 * MiB, 8 * MiB, 2, 2048, 64, 0};
constexpr int heap_limit = 2;

void get_device_count(Caller& caller, Out<int> count) {
  caller.store(count, static_cast<int>(caller.runtime.devices.size()));
  require(!caller.runtime.devices.empty(), caller.runtime.without_devices);
}

void get_device(Caller& caller, Out<int> ordinal) {
  caller.state();
  caller.store(ordinal, caller.thread.ordinal);
}

void init_device(Caller& caller, int ordinal) { caller.runtime.device_at(ordinal); }

void set_device(Caller& caller, int ordinal) {
  init_device(caller, ordinal);
  caller.thread.ordinal = ordinal;
  if (!caller.thread.contexts.empty()) caller.thread.contexts.back() = caller.state().primary;
  caller.provide_context();
}

void choose_device(Caller& caller, Out<int> ordinal) { caller.store(ordinal, 0); }

void get_version(Caller& caller, Out<int> version) {
  caller.store(version, caller.cuda_major == 12 ? 12090 : 13000);
}

Task<> synchronize_device(Caller& caller) {
  for (const StreamPtr& stream : caller.runtime.capturing) {
    if (stream->device != caller.device()) continue;
    stream->captured.capture->spoil(Error::stream_capture_unsupported);
  }
  return caller.synchronize(caller.runtime.process.work_of(caller.device()));
}

Task<> reset_device(Caller& caller) {
  co_await caller.runtime.reset(caller.host(), caller.device());
  caller.deliver_printed();
}

template <Choice Which>
void set_choice(Caller& caller, int value) {
  caller.state().choices[Which] = value;
}

template <Choice Which, int AlwaysSet = 0>
void get_choice(Caller& caller, Out<int> value) {
  caller.store(value, caller.state().choices[Which] | AlwaysSet);
}

void set_device_flags(Caller& caller, unsigned flags) {
  constexpr unsigned scheduling = 7;
  require(flags <= Context::all_flags && std::popcount(flags & scheduling) <= 1);
  caller.state().choices[device_flags] = static_cast<int>(flags);
}

void set_limit(Caller& caller, unsigned limit, Size value) {
  require(limit < default_limits.size(), Error::unsupported_limit);
  if (limit == heap_limit) {
    driver::KernelServices& services = caller.runtime.process.services(caller.device());
    require(!services.heap());
    services.heap_bytes = value;
  }
  caller.state().limits[static_cast<int>(limit)] = value;
}

void get_limit(Caller& caller, Out<Size> value, unsigned limit) {
  require(limit < default_limits.size(), Error::unsupported_limit);
  caller.store(value,
               caller.state().limits.try_emplace(limit, default_limits[limit]).first->second);
}

void get_bus_id(Caller& caller, Address text, int length, int ordinal) {
  const unsigned bus = caller.runtime.place_of(ordinal) + 1;
  caller.store_text(text, static_cast<Size>(std::max(length, 0)),
                    fmt::format("0000:{:02X}:00.0", bus));
}

void find_by_bus_id(Caller& caller, Out<int> ordinal, Address text) {
  const std::string id = caller.runtime.remote->read_string(text);
  const bool has_domain = id.find(':') != id.rfind(':');
  const long bus = std::strtol(id.c_str() + (has_domain ? id.find(':') + 1 : 0), nullptr, 16);
  const std::vector<DeviceId>& all = caller.runtime.process.gpus();
  require(bus > 0 && bus <= std::ssize(all), Error::invalid_device);
  const int found = caller.runtime.ordinal_of(all[static_cast<std::size_t>(bus) - 1]);
  init_device(caller, found);
  caller.store(ordinal, found);
}

bool can_be_peers(Runtime& runtime, int ordinal, int other) {
  const DeviceId one = runtime.device_at(ordinal).id;
  const DeviceId two = runtime.device_at(other).id;
  return one != two && !runtime.process.facts_of(one).is_separate &&
         !runtime.process.facts_of(two).is_separate;
}

void can_access_peer(Caller& caller, Out<int> answer, int ordinal, int other) {
  caller.store(answer, can_be_peers(caller.runtime, ordinal, other) ? 1 : 0);
}

void get_peer_attribute(Caller& caller, Out<int> value, int attribute, int ordinal, int other) {
  constexpr int access = 2;
  constexpr int native_atomics = 3;
  Runtime& runtime = caller.runtime;
  const bool are_peers = can_be_peers(runtime, ordinal, other);
  require(ordinal != other, Error::invalid_device);
  require(attribute >= 1 && attribute <= 5);
  const bool are_linked =
      runtime.process.are_linked(runtime.device_at(ordinal).id, runtime.device_at(other).id);
  const bool holds = attribute == access || (attribute == native_atomics && are_linked);
  caller.store(value, are_peers && holds ? 1 : 0);
}

Task<> change_peer_access(Caller& caller, DeviceId owner, bool enabled) {
  const Time start = caller.runtime.events.now();
  co_await caller.host().set_peer_access(caller.device(), owner, enabled);
  const driver::HostProcess& process = caller.runtime.process;
  caller.add_step("peer", process.name_of(caller.device()) + " to " + process.name_of(owner), 0,
                  start);
}

Task<> enable_peer_access(Caller& caller, int other, unsigned flags) {
  require(can_be_peers(caller.runtime, caller.thread.ordinal, other),
          Error::peer_access_unsupported);
  require(flags == 0);
  const DeviceId owner = caller.runtime.device_at(other).id;
  require(caller.state().peers.insert(owner).second, Error::peer_access_already_enabled);
  return change_peer_access(caller, owner, true);
}

Task<> disable_peer_access(Caller& caller, int other) {
  const DeviceId owner = caller.runtime.device_at(other).id;
  require(caller.state().peers.erase(owner) == 1, Error::peer_access_not_enabled);
  return change_peer_access(caller, owner, false);
}

Task<> enable_access_to_context(Caller& caller, Handle context, unsigned flags) {
  return enable_peer_access(caller, caller.runtime.contexts.at(context)->ordinal, flags);
}

Task<> disable_access_to_context(Caller& caller, Handle context) {
  return disable_peer_access(caller, caller.runtime.contexts.at(context)->ordinal);
}

constexpr int maps_host_memory = 8;

const CallRegistration device_calls{
    {"cudaGetDeviceCount", get_device_count, ApiCall::ignores_faults},
    {"cudaGetDevice", get_device, ApiCall::ignores_faults},
    {"cudaSetDevice", set_device, ApiCall::ignores_faults},
    {"cudaInitDevice", init_device},
    {"cudaChooseDevice", choose_device},
    {"cudaRuntimeGetVersion", get_version, ApiCall::ignores_faults},
    {"cudaDriverGetVersion", get_version, ApiCall::ignores_faults},
    {"cudaDeviceSynchronize", synchronize_device},
    {"cudaThreadSynchronize", synchronize_device},
    {"cudaDeviceReset", reset_device, ApiCall::ignores_faults},
    {"cudaThreadExit", reset_device, ApiCall::ignores_faults},
    {"cudaSetDeviceFlags", set_device_flags},
    {"cudaGetDeviceFlags", get_choice<device_flags, maps_host_memory>},
    {"cudaDeviceSetCacheConfig", set_choice<cache_preference>},
    {"cudaDeviceGetCacheConfig", get_choice<cache_preference>},
    {"cudaThreadSetCacheConfig", set_choice<cache_preference>},
    {"cudaThreadGetCacheConfig", get_choice<cache_preference>},
    {"cudaDeviceSetSharedMemConfig", accept},
    {"cudaDeviceGetSharedMemConfig", get_choice<bank_size, 1>},
    {"cudaDeviceSetLimit", set_limit},
    {"cudaDeviceGetLimit", get_limit},
    {"cudaThreadSetLimit", set_limit},
    {"cudaThreadGetLimit", get_limit},
    {"cudaDeviceGetPCIBusId", get_bus_id},
    {"cudaDeviceGetByPCIBusId", find_by_bus_id},
    {"cudaDeviceCanAccessPeer", can_access_peer},
    {"cudaDeviceGetP2PAttribute", get_peer_attribute},
    {"cudaDeviceEnablePeerAccess", enable_peer_access},
    {"cudaDeviceDisablePeerAccess", disable_peer_access},
    {"cuCtxEnablePeerAccess", enable_access_to_context},
    {"cuCtxDisablePeerAccess", disable_access_to_context},
    {"cudaSetValidDevices", accept},
    {"cudaCtxResetPersistingL2Cache", accept},
    {"cudaDeviceFlushGPUDirectRDMAWrites", accept},
    {"cudaProfilerStart", accept},
    {"cudaProfilerStop", accept},
};

}  // namespace
}  // namespace uvasim::runtime
