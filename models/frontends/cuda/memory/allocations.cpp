#include "models/frontends/cuda/memory/allocations.hpp"

#include <fmt/format.h>

#include <iterator>

#include "sim/base/lookup.hpp"

namespace uvasim::runtime {
namespace {

using driver::Memory;

constexpr std::size_t most_reported_buffers = 1000;

std::pair<Side, VirtualAddress> key_of(const driver::Allocation& allocation) {
  return {allocation.owner(), allocation.address};
}

}  // namespace

Allocations::Allocations(const driver::HostProcess& process, RemoteProcess& remote, Result& result,
                         std::uint64_t& buffers_made)
    : process_(process),
      remote_(remote),
      result_(result),
      view_(remote, process.host_frames()),
      made_(buffers_made) {}

std::optional<Allocations::Found> Allocations::find(std::uint64_t address, Side side) {
  const std::optional<driver::Place> place = process_.find({side, {address}});
  if (!place) return std::nullopt;
  const driver::Allocation& allocation = *place->allocation;
  if (allocation.request.is_only_frames) return std::nullopt;
  if (allocation.request.at) {
    const std::uint64_t own = place->on(std::nullopt).value;
    if (!is_registered(own, 1)) return std::nullopt;
    return Found{std::prev(registrations_.upper_bound(own))->second.buffer, *place};
  }
  if (const Buffer* buffer = find_in(buffers_, key_of(allocation))) return Found{*buffer, *place};
  if (!allocation.owner()) return std::nullopt;
  return Found{{MemoryType::device, *allocation.owner(), 0, true, place->allocation}, *place};
}

Buffer* Allocations::buffer_at(std::uint64_t address, Side side) {
  const std::optional<driver::Place> place = process_.find({side, {address}});
  if (!place || place->offset != 0) return nullptr;
  return find_in(buffers_, key_of(*place->allocation));
}

void Allocations::note_use(driver::Pointer pointer) {
  if (const auto place = process_.find(pointer)) pairs.note_use(process_, *place->allocation);
}

driver::BufferRequest Allocations::request_for(const Buffer& buffer, std::uint64_t bytes) {
  const auto named = [&](std::string_view prefix, Memory memory) {
    return driver::BufferRequest{next_name(prefix), bytes, memory, buffer.device};
  };
  if (buffer.type == MemoryType::host) return named("pinned", Memory::pinned);
  if (buffer.type == MemoryType::managed) return named("managed", Memory::managed);
  if (!buffer.is_the_runtimes) return named("device", Memory::device_of_pair);
  driver::BufferRequest array = named("array", Memory::device);
  array.is_internal = true;
  return array;
}

Task<std::uint64_t> Allocations::allocate(driver::HostThread& host, Buffer buffer,
                                          std::uint64_t bytes, driver::Charge charge) {
  driver::Placement placement(host);
  Task call = buffer.type == MemoryType::host
                  ? pairs.allocate_pinned(host, request_for(buffer, bytes))
                  : placement.allocate_plain(request_for(buffer, bytes), charge);
  buffer.allocation = co_await call;
  adopt(buffer);
  // A separate device has an address of its own for pinned memory.
  const Side user = buffer.type == MemoryType::device ? Side(buffer.device) : std::nullopt;
  co_return buffer.allocation->address_on(user).value;
}

void Allocations::adopt(const Buffer& buffer) {
  const driver::Allocation& allocation = *buffer.allocation;
  require(allocation.owner() || allocation.is(driver::MemoryKind::pageable) ||
              view_.add(buffer.allocation),
          Error::memory_allocation);
  buffers_[key_of(allocation)] = buffer;
  report(allocation);
}

Task<> Allocations::show_to_program(driver::HostThread& host, driver::AllocationPtr allocation) {
  const auto is_shown = [&] { return view_.allocations().contains(allocation->first_page); };
  if (is_shown()) co_return;
  const driver::Place start{allocation};
  co_await host.touch_pages(start, allocation->mapped_bytes);
  co_await host.anchor(allocation);
  require(is_shown() || view_.add(allocation), Error::memory_allocation);
}

Task<> Allocations::free(driver::HostThread& host, Buffer buffer) {
  buffers_.erase(key_of(*buffer.allocation));
  const driver::Commands work = process_.work_that_may_use(*buffer.allocation);
  co_await host.wait_for(work);  // its host functions may use the buffer
  view_.remove(*buffer.allocation);
  co_await pairs.free(host, buffer.allocation);
}

void Allocations::forget(const Buffer& buffer) {
  view_.remove(*buffer.allocation);
  buffers_.erase(key_of(*buffer.allocation));
}

Task<> Allocations::free_all_of(driver::HostThread& host, std::uint64_t context) {
  const auto buffers = buffers_;
  for (const auto& entry : buffers) {
    if (entry.second.context == context && !entry.second.is_the_runtimes)
      co_await free(host, entry.second);
  }
}

Task<> Allocations::reset(driver::HostThread& host, DeviceId device) {
  return_pages();
  const auto buffers = buffers_;
  for (const auto& entry : buffers) {
    const Buffer& buffer = entry.second;
    // The program keeps its pointers to __managed__ variables, and mappings are of no context.
    const bool stays =
        buffer.is_the_runtimes && (buffer.type == MemoryType::managed || buffer.allocation->rights);
    if (buffer.device == device && !stays) co_await free(host, buffer);
  }
  const auto registrations = registrations_;
  for (const auto& entry : registrations) {
    if (entry.second.buffer.device == device) co_await unregister_range(host, entry.first);
  }
}

void Allocations::report(const driver::Allocation& allocation) {
  if (result_.buffers.size() < most_reported_buffers)
    result_.buffers.push_back(process_.describe(allocation));
}

}  // namespace uvasim::runtime
