#include <algorithm>

#include "models/frontends/cuda/call_table.hpp"

// A pool only keeps accounts: its allocations are ordinary ones, which take the time of one call
// unless it has to grow.
namespace uvasim::runtime {
namespace {

// By cudaMemPoolAttr. Those before release_threshold are ints.
enum PoolAttribute : std::uint8_t {
  release_threshold = 4,
  reserved,
  reserved_peak,
  used,
  used_peak
};

struct PoolProperties {
  int allocation_type;
  int handle_types;
  MemoryLocation location;
};

struct AccessDescription {
  MemoryLocation location;
  int flags;
};

Size bytes_lent(const MemoryPool& pool) {
  Size total = 0;
  for (const auto& entry : pool.lent) total += entry.second;
  return total;
}

// In a graph the memory is made at once, and serves all of the graph's launches.
Task<> allocate_from(Caller& caller, Out<Address> pointer, Size bytes, Handle pool_handle,
                     Handle stream) {
  const std::shared_ptr<MemoryPool> pool = caller.runtime.pools.at(pool_handle);
  caller.stream(stream);
  caller.store(pointer, 0);
  if (bytes == 0) co_return;
  const Time start = caller.runtime.events.now();
  const Buffer buffer{MemoryType::device, pool->device};
  const bool grows = bytes > pool->most_lent - bytes_lent(*pool);
  const Address address = co_await caller.runtime.memory.allocate(
      caller.host(), buffer, bytes, grows ? driver::Charge::full : driver::Charge::pooled);
  caller.add_step("alloc",
                  caller.runtime.memory.buffer_at(address, pool->device)->allocation->name(), bytes,
                  start);
  pool->lent[address] = bytes;
  pool->most_lent = std::max(pool->most_lent, bytes_lent(*pool));
  for (const int peak : {reserved_peak, used_peak}) {
    pool->attributes[peak] = std::max(pool->attributes[peak], bytes_lent(*pool));
  }
  caller.store(pointer, address);
}

Task<> allocate_in_stream(Caller& caller, Out<Address> pointer, Size bytes, Handle stream) {
  Runtime& runtime = caller.runtime;
  const Handle pool = runtime.device_at(runtime.ordinal_of(caller.stream(stream)->device)).pool;
  return allocate_from(caller, pointer, bytes, pool, stream);
}

Task<> free_in_stream(Caller& caller, Address address, Handle handle) {
  Runtime& runtime = caller.runtime;
  const StreamPtr stream = caller.stream(handle);
  if (address == 0) co_return;
  const Buffer* found = runtime.memory.buffer_at(address, stream->device);
  require(found != nullptr && found->type == MemoryType::device && !found->is_the_runtimes);
  if (stream->captured.is_active()) co_return;

  const Buffer buffer = *found;
  runtime.memory.forget(buffer);
  for (const auto& pool : runtime.pools.objects) pool.second->lent.erase(address);
  const driver::Pointer start{buffer.allocation->owner(), buffer.allocation->address};
  Task<CommandPtr> freeing = caller.host().free_in_stream(start, stream->queueing());
  const CommandPtr command = co_await freeing;
  runtime.follow(command, caller.step("free", buffer.allocation->name()));
}

template <Handle DeviceState::*Which>
void get_pool(Caller& caller, Out<Handle> pool, int ordinal) {
  caller.store(pool, caller.runtime.device_at(ordinal).*Which);
}

void set_pool(Caller& caller, int ordinal, Handle pool) {
  DeviceState& device = caller.runtime.device_at(ordinal);
  require(caller.runtime.pools.at(pool)->device == device.id);
  device.pool = pool;
}

void create_pool(Caller& caller, Out<Handle> pool, Address description) {
  const auto properties = caller.load<PoolProperties>(description);
  require(properties.location.type == MemoryLocation::device && properties.handle_types == 0,
          Error::not_supported);
  caller.store(pool,
               caller.runtime.pools.add({caller.runtime.device_at(properties.location.id).id}));
}

void destroy_pool(Caller& caller, Handle pool) {
  Runtime& runtime = caller.runtime;
  DeviceState& device = runtime.device_at(runtime.ordinal_of(runtime.pools.at(pool)->device));
  require(pool != device.default_pool);
  if (device.pool == pool) device.pool = device.default_pool;
  runtime.pools.remove(pool);
}

void set_pool_attribute(Caller& caller, Handle pool, int attribute, Address value) {
  require(attribute >= 1 && attribute <= used_peak && attribute != reserved && attribute != used);
  caller.runtime.pools.at(pool)->attributes[attribute] =
      attribute < release_threshold ? caller.load<unsigned>(value) : caller.load<Size>(value);
}

void get_pool_attribute(Caller& caller, Handle handle, int attribute, Address value) {
  MemoryPool& pool = *caller.runtime.pools.at(handle);
  require(attribute >= 1 && attribute <= used_peak);
  if (attribute < release_threshold) {
    const Size reuses = pool.attributes.try_emplace(attribute, 1).first->second;
    caller.store(Out<int>{value}, static_cast<int>(reuses));
  } else {
    const bool is_current = attribute == reserved || attribute == used;
    caller.store(Out<Size>{value}, is_current ? bytes_lent(pool) : pool.attributes[attribute]);
  }
}

Task<> set_pool_access(Caller& caller, Handle pool, Address list, Size count) {
  const DeviceId owner = caller.runtime.pools.at(pool)->device;
  for (const AccessDescription& each : caller.load<AccessDescription>(list, count)) {
    const DeviceId user = caller.runtime.device_at(each.location.id).id;
    if (user != owner && each.flags != 0) co_await caller.host().set_peer_access(user, owner, true);
  }
}

const CallRegistration pool_calls{
    {"cudaMallocAsync", allocate_in_stream},
    {"cudaMallocFromPoolAsync", allocate_from},
    {"cudaFreeAsync", free_in_stream},
    {"cudaDeviceGetDefaultMemPool", get_pool<&DeviceState::default_pool>},
    {"cudaDeviceGetMemPool", get_pool<&DeviceState::pool>},
    {"cudaDeviceSetMemPool", set_pool},
    {"cudaMemPoolCreate", create_pool},
    {"cudaMemPoolDestroy", destroy_pool},
    {"cudaMemPoolSetAttribute", set_pool_attribute},
    {"cudaMemPoolGetAttribute", get_pool_attribute},
    {"cudaMemPoolSetAccess", set_pool_access},
    {"cudaMemPoolTrimTo", accept},
    {"cudaDeviceGraphMemTrim", accept},
};

}  // namespace
}  // namespace uvasim::runtime
