#include "models/frontends/cuda/call_table.hpp"
#include "models/frontends/cuda/calls/transfers.hpp"

namespace uvasim::runtime {
namespace {

constexpr unsigned is_mapped_flag = 2;

struct PointerAttributes {
  int type = 0;
  int ordinal = no_ordinal;
  Address on_device = 0;
  Address on_host = 0;
};

template <MemoryType Type>
Task<> allocate_with_flags(Caller& caller, Out<Address> pointer, Size bytes, unsigned flags) {
  require(pointer.address != 0);
  require(Type == MemoryType::managed ? flags == 1 || flags == 2 : flags < 8);
  caller.store(pointer, 0);  // unless it succeeds
  const Address address = co_await allocate(caller, Type, bytes, flags);
  caller.store(pointer, address);
}

template <MemoryType Type>
Task<> allocate_plain(Caller& caller, Out<Address> pointer, Size bytes) {
  return allocate_with_flags<Type>(caller, pointer, bytes, 0);
}

Task<> allocate_pitched(Caller& caller, Out<Address> pointer, Out<Size> pitch, Size width,
                        Size rows) {
  caller.store(pitch, pitch_for(width));
  return allocate_plain<MemoryType::device>(caller, pointer, product_of(pitch_for(width), rows));
}

Task<> allocate_3d(Caller& caller, Out<PitchedPointer> result, Extent3 extent) {
  caller.store(result, {0, pitch_for(extent.width), extent.width, extent.height});
  return allocate_plain<MemoryType::device>(
      caller, {result.address}, product_of(pitch_for(extent.width), extent.height, extent.depth));
}

template <bool IsPinned>
Task<> free_buffer(Caller& caller, Address address) {
  const DeviceId device = caller.device();
  if (address == 0) co_return;
  const Buffer* buffer = caller.runtime.memory.buffer_at(address, device);
  require(buffer != nullptr && !buffer->is_the_runtimes &&
          (buffer->type == MemoryType::host) == IsPinned);
  for (const auto& pool : caller.runtime.pools.objects) pool.second->lent.erase(address);
  co_await release(caller, *buffer);
}

Task<> register_memory(Caller& caller, Address address, Size bytes, unsigned flags) {
  Allocations& memory = caller.runtime.memory;
  require(address != 0 && bytes != 0 && address + bytes > address && flags < 16);
  require(!link::is_in_window(address));
  require(!memory.is_registered(address, bytes), Error::host_memory_already_registered);
  caller.forbid_in_capture();
  const Time start = caller.runtime.events.now();
  const Buffer buffer{MemoryType::host, caller.device(), flags};
  co_await memory.register_range(caller.host(), buffer, address, bytes);
  caller.add_step("register", memory.find(address, std::nullopt)->place.allocation->name(), bytes,
                  start);
}

Task<> unregister_memory(Caller& caller, Address address) {
  const Time start = caller.runtime.events.now();
  const auto found = caller.runtime.memory.find(address, std::nullopt);
  require(found.has_value(), Error::host_memory_not_registered);
  co_await caller.runtime.memory.unregister_range(caller.host(), address);
  caller.add_step("unregister", found->place.allocation->name(), 0, start);
}

Allocations::Found find_pinned(Caller& caller, Address address) {
  const auto found = caller.runtime.memory.find(address, std::nullopt);
  require(found && found->buffer.type == MemoryType::host);
  return *found;
}

void get_device_pointer(Caller& caller, Out<Address> pointer, Address address, unsigned flags) {
  require(flags == 0);
  const driver::Place place = find_pinned(caller, address).place;
  caller.runtime.memory.note_use(place.pointer());
  caller.store(pointer, place.on(caller.device()).value);
}

void get_host_flags(Caller& caller, Out<unsigned> flags, Address address) {
  caller.store(flags, find_pinned(caller, address).buffer.flags | is_mapped_flag);
}

void get_pointer_attributes(Caller& caller, Out<PointerAttributes> attributes, Address address) {
  Runtime& runtime = caller.runtime;
  const auto found = runtime.memory.find(address, caller.device());
  if (!found || !found->place.has_room_for(1)) {
    const bool is_reached = caller.facts().reaches_pageable;
    caller.store(attributes, {.on_device = is_reached ? address : 0, .on_host = address});
    return;
  }
  const MemoryType type = found->buffer.type;
  const DeviceId owner = found->buffer.device;
  const bool is_reached = type != MemoryType::device || owner == caller.device() ||
                          found->place.allocation->is_granted_to(caller.device()) ||
                          runtime.device_at(caller.thread.ordinal).peers.contains(owner) ||
                          found->place.allocation->shared_with.contains(caller.device());
  caller.store(attributes, {static_cast<int>(type), runtime.ordinal_of(owner),
                            is_reached ? found->place.on(caller.device()).value : 0,
                            type == MemoryType::device ? 0 : found->place.on(std::nullopt).value});
}

const CallRegistration allocation_calls{
    {"cudaMalloc", allocate_plain<MemoryType::device>},
    {"cudaMallocHost", allocate_plain<MemoryType::host>},
    {"cudaHostAlloc", allocate_with_flags<MemoryType::host>},
    {"cudaMallocManaged", allocate_with_flags<MemoryType::managed>},
    {"cudaMallocPitch", allocate_pitched},
    {"cudaMalloc3D", allocate_3d},
    {"cudaFree", free_buffer<false>},
    {"cudaFreeHost", free_buffer<true>},
    {"cudaHostRegister", register_memory},
    {"cudaHostUnregister", unregister_memory},
    {"cudaHostGetDevicePointer", get_device_pointer},
    {"cudaHostGetFlags", get_host_flags},
    {"cudaPointerGetAttributes", get_pointer_attributes},
};

}  // namespace

Task<Address> allocate(Caller& caller, MemoryType type, Size bytes, unsigned flags, bool is_array) {
  Buffer buffer{type, caller.device(), flags, is_array};
  buffer.context = caller.context();
  if (bytes == 0) co_return 0;
  caller.forbid_in_capture();
  const Time start = caller.runtime.events.now();
  Allocations& memory = caller.runtime.memory;
  const Address address = co_await memory.allocate(caller.host(), buffer, bytes);
  caller.add_step("alloc", memory.buffer_at(address, buffer.device)->allocation->name(), bytes,
                  start);
  co_return address;
}

Task<> release(Caller& caller, Buffer buffer) {
  caller.forbid_in_capture();
  const driver::Commands work = caller.runtime.process.work_that_may_use(*buffer.allocation);
  co_await caller.wait_for(work);
  const Time start = caller.runtime.events.now();
  co_await caller.runtime.memory.free(caller.host(), buffer);
  caller.add_step("free", buffer.allocation->name(), 0, start);
}

}  // namespace uvasim::runtime
