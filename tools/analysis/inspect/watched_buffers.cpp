#include "tools/analysis/inspect/watched_buffers.hpp"

#include <fmt/format.h>

namespace uvasim::inspect {

void WatchedBuffers::add(const driver::Allocation& allocation) {
  const auto buffer = std::make_shared<WatchedMemory>(allocation.name(), allocation.bytes());
  buffer->is_checked = !allocation.request.is_internal;
  buffer->is_used_unseen = runs_program_ && !allocation.owner();
  if (buffer->is_used_unseen || !buffer->is_checked) buffer->written.set(0, buffer->bytes);
  live_[&allocation] = buffer;
}

void WatchedBuffers::remove(Pasid process, const driver::AllocationPtr& allocation) {
  constexpr std::size_t remembered = 4096;
  // A running kernel may still hold the record, but finds nothing in it from now on.
  *of(*allocation) = WatchedMemory("", 0);
  live_.erase(allocation.get());
  if (allocation->request.is_internal) return;
  freed_.push_front({process, allocation});
  if (freed_.size() > remembered) freed_.pop_back();
}

std::shared_ptr<WatchedMemory> WatchedBuffers::of(const driver::Allocation& allocation) const {
  if (const auto found = live_.find(&allocation); found != live_.end()) return found->second;
  const auto freed = std::make_shared<WatchedMemory>(allocation.name(), 0);
  freed->is_freed = true;
  return freed;
}

Region WatchedBuffers::find(Pasid process, driver::Pointer pointer) const {
  const std::uint64_t address = pointer.address.value;
  if (const auto place = driver_.processes[process].memory.spaces().find(pointer)) {
    return {of(*place->allocation), address - place->offset};
  }
  for (const Freed& freed : freed_) {
    const std::uint64_t start = freed.allocation->address_on(pointer.side).value;
    if (freed.process == process && address - start < freed.allocation->bytes()) {
      return {of(*freed.allocation), start};
    }
  }
  return {};
}

std::string WatchedBuffers::describe(Pasid process, driver::Pointer pointer) const {
  Fault fault{.address = pointer.address.value,
              .message = fmt::format("at {:#x}", pointer.address.value)};
  driver_.processes[process].memory.spaces().explain(pointer.side, fault);
  return fault.message;
}

}  // namespace uvasim::inspect
