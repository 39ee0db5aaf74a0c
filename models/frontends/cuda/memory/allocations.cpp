#include "models/frontends/cuda/memory/allocations.hpp"

#include <fmt/format.h>

#include <iterator>

#include "models/driver/allocation/memory_name.hpp"

namespace uvasim::runtime {
namespace {

using driver::MemoryKind;

constexpr std::size_t most_reported_buffers = 1000;

std::pair<Side, VirtualAddress> key_of(const driver::Allocation& allocation) {
  return {allocation.owner(), allocation.address};
}

}  // namespace

Allocations::Allocations(driver::Driver& driver, RemoteProcess& process, Result& result)
    : driver_(driver),
      memory_(driver.processes.front().memory),
      result_(result),
      view_(process, driver.hardware.cpu.memory.bytes()) {}

std::optional<Allocations::Found> Allocations::find(std::uint64_t address, Side side) {
  const std::optional<driver::Place> place = memory_.spaces().find({side, {address}});
  if (!place) return std::nullopt;
  const driver::Allocation& allocation = *place->allocation;
  if (allocation.request.at) {
    const std::uint64_t own = place->on(std::nullopt).value;
    if (!is_registered(own, 1)) return std::nullopt;
    return Found{std::prev(registrations_.upper_bound(own))->second.buffer, *place};
  }
  const auto buffer = buffers_.find(key_of(allocation));
  if (buffer != buffers_.end()) return Found{buffer->second, *place};
  if (!allocation.owner()) return std::nullopt;
  return Found{{MemoryType::device, *allocation.owner(), 0, true, place->allocation}, *place};
}

Buffer* Allocations::buffer_at(std::uint64_t address, Side side) {
  const std::optional<driver::Place> place = memory_.spaces().find({side, {address}});
  if (!place || place->offset != 0) return nullptr;
  const auto buffer = buffers_.find(key_of(*place->allocation));
  return buffer != buffers_.end() ? &buffer->second : nullptr;
}

driver::AllocationRequest Allocations::request_for(const Buffer& buffer, std::uint64_t bytes) {
  const auto named = [&](std::string_view prefix, MemoryKind kind) {
    return driver::AllocationRequest{fmt::format("{}_{}", prefix, ++made_), bytes, kind,
                                     buffer.device};
  };
  if (buffer.type == MemoryType::host) return named("pinned", MemoryKind::pinned);
  if (buffer.type == MemoryType::managed) return named("managed", MemoryKind::managed);
  if (buffer.is_the_runtimes) {
    driver::AllocationRequest array = named("array", MemoryKind::device);
    array.is_internal = true;
    return array;
  }
  switch (driver_.settings.default_memory) {
    case driver::DefaultMemory::pinned: return named("device", MemoryKind::pinned);
    case driver::DefaultMemory::pageable: return named("device", MemoryKind::pageable);
    case driver::DefaultMemory::managed: return named("device", MemoryKind::managed);
    default: return named("device", MemoryKind::device);
  }
}

Task<std::uint64_t> Allocations::allocate(driver::HostThread& host, Buffer buffer,
                                          std::uint64_t bytes, bool is_from_pool) {
  const driver::AllocationRequest request = request_for(buffer, bytes);
  Task<driver::Pointer> call =
      is_from_pool ? host.allocate_from_pool(request) : host.allocate(request);
  const driver::Pointer pointer = co_await call;
  buffer.allocation = memory_.spaces().find(pointer)->allocation;
  adopt(buffer);
  // A separate device has an address of its own for pinned memory.
  const Side user = buffer.type == MemoryType::device ? Side(buffer.device) : std::nullopt;
  co_return buffer.allocation->address_on(user).value;
}

void Allocations::adopt(const Buffer& buffer) {
  driver::Allocation& allocation = *buffer.allocation;
  if (allocation.is(MemoryKind::pageable)) memory_.populate(allocation);
  require(allocation.owner() || view_.add(buffer.allocation), Error::memory_allocation);
  buffers_[key_of(allocation)] = buffer;
  report(allocation);
}

Task<> Allocations::free(driver::HostThread& host, Buffer buffer) {
  buffers_.erase(key_of(*buffer.allocation));
  const driver::Commands work = host.process().streams.last_of_all();
  co_await host.wait_for(work);  // its host functions may use the buffer
  view_.remove(*buffer.allocation);
  const driver::Pointer start{buffer.allocation->owner(), buffer.allocation->address};
  co_await host.free(start);
}

void Allocations::forget(const Buffer& buffer) {
  view_.remove(*buffer.allocation);
  buffers_.erase(key_of(*buffer.allocation));
}

Task<> Allocations::reset(driver::HostThread& host, DeviceId device) {
  return_pages();
  const auto buffers = buffers_;
  for (const auto& entry : buffers) {
    const Buffer& buffer = entry.second;
    // The program keeps its pointers to __managed__ variables.
    const bool stays = buffer.is_the_runtimes && buffer.type == MemoryType::managed;
    if (buffer.device == device && !stays) co_await free(host, buffer);
  }
  const auto registrations = registrations_;
  for (const auto& entry : registrations) {
    if (entry.second.buffer.device == device) co_await unregister_range(host, entry.first);
  }
}

void Allocations::report(const driver::Allocation& allocation) {
  if (result_.buffers.size() == most_reported_buffers) return;
  const driver::Hardware& hardware = driver_.hardware;
  const Side owner = allocation.owner();
  BufferResult buffer{allocation.name(), memory_name(allocation, hardware), allocation.bytes()};
  for (std::size_t place = 0; place <= hardware.devices.size(); ++place) {
    const Side side = place == 0 ? std::nullopt : Side(place - 1);
    const bool shares_space =
        !memory_.spaces().is_separate(side) && !memory_.spaces().is_separate(owner);
    if (shares_space || (side && allocation.is_reachable_by(*side))) {
      buffer.addresses.emplace_back(hardware.name_of(side), allocation.address_on(side).value);
    }
  }
  result_.buffers.push_back(std::move(buffer));
}

}  // namespace uvasim::runtime
