// Virtual memory management.

#include <bit>

#include "models/frontends/cuda/call_table.hpp"

namespace uvasim::runtime {
namespace {

using Mapping = VirtualMemory::Mapping;

constexpr int pinned_type = 1;
constexpr int by_descriptor = 1;

struct Access {
  MemoryLocation location;
  unsigned flags;
};

bool is_whole(Size number) { return number % VirtualMemory::granularity == 0; }

Side side_of(Caller& caller, MemoryLocation location) {
  require(location.type >= MemoryLocation::device && location.type < MemoryLocation::last_type);
  return location.type == MemoryLocation::device ? Side(caller.runtime.device_at(location.id).id)
                                                 : std::nullopt;
}

void require_one_space(Caller& caller) {
  if (!caller.facts().is_separate) return;
  caller.runtime.recorder.leave_unjudged(
      "the program maps memory itself, which needs one range of addresses");
  throw Refusal{Error::not_supported};
}

void get_granularity(Caller& caller, Out<Size> bytes, Address kind) {
  side_of(caller, caller.load<FramesKind>(kind).location);
  caller.store(bytes, VirtualMemory::granularity);
}

Task<> reserve(Caller& caller, Out<Address> start, Size bytes, Size alignment, Address wanted,
               Size flags) {
  require(start.address != 0 && bytes > 0 && is_whole(bytes) && is_whole(wanted) &&
          std::popcount(alignment) <= 1 && flags == 0);
  require(std::max(bytes, alignment) <= link::window_bytes, Error::memory_allocation);
  require_one_space(caller);
  const VirtualAddress wish{link::is_in_window(wanted) ? wanted : 0};
  const VirtualAddress made = co_await caller.host().reserve_addresses(
      bytes, std::max(alignment, VirtualMemory::granularity), wish);
  caller.runtime.virtual_memory.reservations[made.value] = bytes;
  caller.store(start, made.value);
}

Task<> free_reservation(Caller& caller, Address start, Size bytes) {
  VirtualMemory& memory = caller.runtime.virtual_memory;
  require(memory.reservation_at(start) == std::pair(start, bytes) &&
          memory.mappings_in(start, bytes).empty());
  memory.reservations.erase(start);
  return caller.host().free_addresses({start}, bytes);
}

void give_handle(Caller& caller, Out<Handle> handle, const FramesPtr& frames) {
  caller.store(handle, frames->handle);
  caller.runtime.virtual_memory.handles.emplace(frames->handle, frames);
  ++frames->users;
}

FramesPtr frames_of(Caller& caller, Handle handle) {
  const FramesPtr* found = find_in(caller.runtime.virtual_memory.handles, handle);
  require(found != nullptr);
  return *found;
}

Task<> create(Caller& caller, Out<Handle> handle, Size bytes, Address description, Size flags) {
  Runtime& runtime = caller.runtime;
  const auto kind = caller.load<FramesKind>(description);
  require(handle.address != 0 && bytes > 0 && is_whole(bytes) && kind.type == pinned_type &&
          flags == 0);
  require((kind.handle_types & ~by_descriptor) == 0, Error::not_supported);
  const Side side = side_of(caller, kind.location);
  require_one_space(caller);
  const Time start = runtime.events.now();
  Task<driver::AllocationPtr> making =
      caller.host().create_frames(runtime.memory.next_name("frames"), bytes, side);
  const driver::AllocationPtr made = co_await making;
  caller.add_step("alloc", made->name(), bytes, start);
  const auto frames = std::make_shared<Frames>(Frames{runtime.process, made, kind});
  frames->handle = runtime.exports.add(frames).words[1];
  give_handle(caller, handle, frames);
}

Task<> release(Caller& caller, Handle handle) {
  const FramesPtr frames = frames_of(caller, handle);
  auto& handles = caller.runtime.virtual_memory.handles;
  handles.erase(handles.find(handle));
  const Time start = caller.runtime.events.now();
  co_await frames->let_go(caller.host());
  if (frames->users == 0) caller.add_step("free", frames->allocation->name(), 0, start);
}

Task<> map(Caller& caller, Address start, Size bytes, Size offset, Handle handle, Size flags) {
  Runtime& runtime = caller.runtime;
  VirtualMemory& memory = runtime.virtual_memory;
  const FramesPtr frames = frames_of(caller, handle);
  require(bytes > 0 && is_whole(start) && is_whole(bytes) && flags == 0);
  require(offset == 0 && bytes == frames->allocation->bytes(), Error::not_supported);
  for (Address covered = start; covered < start + bytes;) {
    const auto reservation = memory.reservation_at(covered);
    if (!reservation) throw Refusal{Error::invalid_value};
    covered = reservation->first + reservation->second;
  }
  require(memory.mappings_in(start, bytes).empty());
  const Time began = runtime.events.now();
  ++frames->users;
  Task<driver::AllocationPtr> mapping = caller.host().map_frames(
      frames->allocation, runtime.memory.next_name("mapped"), VirtualAddress{start});
  const driver::AllocationPtr view = co_await mapping;
  memory.mappings[start] = {view, frames};
  runtime.memory.adopt({view->owner() ? MemoryType::device : MemoryType::host,
                        view->owner().value_or(caller.device()), 0, true, view});
  caller.add_step("map", frames->allocation->name() + " as " + view->name(), bytes, began);
}

/// Throws if the range cuts one.
std::vector<driver::AllocationPtr> views_in(Caller& caller, Address start, Size bytes) {
  std::vector<driver::AllocationPtr> views;
  for (const Mapping& each : caller.runtime.virtual_memory.mappings_in(start, bytes))
    views.push_back(each.view);
  require(bytes > 0 && !views.empty() && views.front()->address.value >= start &&
          views.back()->address.value - start + views.back()->bytes() <= bytes);
  return views;
}

Task<> unmap(Caller& caller, Address start, Size bytes) {
  const std::string name = views_in(caller, start, bytes).front()->name();
  const Time began = caller.runtime.events.now();
  co_await caller.runtime.unmap(caller.host(), start, bytes);
  caller.add_step("unmap", name, 0, began);
}

Task<> set_access(Caller& caller, Address start, Size bytes, Address list, Size count) {
  const std::vector<driver::AllocationPtr> views = views_in(caller, start, bytes);
  Size mapped = 0;
  for (const driver::AllocationPtr& view : views) mapped += view->bytes();
  require(mapped == bytes && count > 0);
  const Time began = caller.runtime.events.now();
  const std::vector<Access> wanted = caller.load<Access>(list, count);
  for (const Access& each : wanted) {
    const Side side = side_of(caller, each.location);
    const driver::Right right = each.flags == 3   ? driver::Right::write
                                : each.flags == 1 ? driver::Right::read
                                                  : driver::Right::none;
    require(VirtualMemory::flags_of(right) == each.flags);
    require(side || std::ranges::none_of(
                        views, [](const auto& view) { return view->owner().has_value(); }),
            Error::not_supported);
    Task<> change = caller.host().set_rights(views, side, right);
    co_await change;
    for (const driver::AllocationPtr& view : side ? std::vector<driver::AllocationPtr>() : views)
      caller.runtime.memory.view().follow_right(*view);
  }
  caller.add_step("access", views.front()->name(), bytes, began);
}

Mapping mapping_at(Caller& caller, Address address) {
  const std::vector<Mapping> found = caller.runtime.virtual_memory.mappings_in(address, 1);
  require(!found.empty());
  return found.front();
}

void get_access(Caller& caller, Out<Size> flags, Address location, Address address) {
  const Side side = side_of(caller, caller.load<MemoryLocation>(location));
  caller.store(flags, VirtualMemory::flags_of(mapping_at(caller, address).view->right_of(side)));
}

void retain_handle(Caller& caller, Out<Handle> handle, Address address) {
  give_handle(caller, handle, mapping_at(caller, address).frames);
}

void get_kind(Caller& caller, Out<FramesKind> kind, Handle handle) {
  caller.store(kind, frames_of(caller, handle)->kind);
}

void export_frames(Caller& caller, Out<link::IpcHandle> exported, Handle handle, int type,
                   Size flags) {
  const FramesPtr frames = frames_of(caller, handle);
  require(type == by_descriptor && frames->kind.handle_types == type && flags == 0);
  caller.store(exported, caller.runtime.exports.add(frames));
}

void import_frames(Caller& caller, Out<Handle> handle, link::IpcHandle exported, int type) {
  const auto frames = caller.runtime.exports.find<Frames>(exported);
  require(type == by_descriptor && frames->users > 0);
  give_handle(caller, handle, frames);
}

constexpr auto without_context = ApiCall::needs_no_context;

const CallRegistration mapping_calls{
    {"cuMemGetAllocationGranularity", get_granularity, without_context},
    {"cuMemAddressReserve", reserve, without_context},
    {"cuMemAddressFree", free_reservation, without_context},
    {"cuMemCreate", create, without_context},
    {"cuMemRelease", release, without_context},
    {"cuMemMap", map, without_context},
    {"cuMemUnmap", unmap, without_context},
    {"cuMemSetAccess", set_access, without_context},
    {"cuMemGetAccess", get_access, without_context},
    {"cuMemRetainAllocationHandle", retain_handle, without_context},
    {"cuMemGetAllocationPropertiesFromHandle", get_kind, without_context},
    {"cuMemExportToShareableHandle", export_frames, without_context},
    {"cuMemImportFromShareableHandle", import_frames, without_context},
};

}  // namespace
}  // namespace uvasim::runtime
