#include "models/driver/paging/block_tables.hpp"

#include "models/hardware/device/shared_address.hpp"

namespace uvasim::driver {

bool BlockTables::connect(ManagedRange& range, DeviceId gpu) {
  if (range.host_frames_on_bus.contains(gpu)) return true;
  if (!range.allocation->is_granted_to(gpu)) return false;
  range.owner.reserve_frames(*range.allocation);
  std::optional<Extents> on_bus = system_.mapper(gpu).map(*range.allocation);
  if (on_bus) range.host_frames_on_bus[gpu] = std::move(*on_bus);
  return on_bus.has_value();
}

bool BlockTables::can_map(const ManagedRange& range, Side user, Side holder) const {
  if (user == holder || !holder || range.is_shared_with(user)) return true;
  // A real program has mapped only the host's frames.
  if (!user)
    return range.style == PagingStyle::managed && !hooks_.of(range.owner.tables().pasid()).allow &&
           hardware_.is_coherent(*holder);
  return (hardware_.are_linked(*user, *holder) || range.owner.are_peers(*user, *holder)) &&
         system_.mapper(*user).window_on(*holder);
}

bool BlockTables::is_near(DeviceId user, DeviceId holder) const {
  return hardware_.are_linked(user, holder) && system_.mapper(user).window_on(holder);
}

bool BlockTables::has_fast_access(const ManagedRange& range, Side user, Side holder) const {
  if (user == holder) return true;
  if (user && holder) return is_near(*user, *holder);
  return hardware_.is_coherent(user ? *user : *holder) && can_map(range, user, holder);
}

void BlockTables::remap(ManagedBlock& block, Side side) {
  const ManagedRange& range = block.range;
  ProcessTables& tables = range.owner.tables();
  const VirtualAddress start = range.allocation->first_page + block.offset;
  tables.unmap(side, start, block.bytes);
  add(block, side, block.existing);
  if (side) return;
  for (const auto& [device, grant] : range.allocation->grants) {
    if (grant.is_by_pasid)
      system_.mapper(device).forget_shared(tables.pasid(), tables.of(side), start, block.bytes);
  }
  const ProgramHooks& hooks = hooks_.of(tables.pasid());
  if (hooks.allow && range.style == PagingStyle::managed) {
    const PageMask readable = block.sides[side].resident & ~block.in_transit;
    hooks.allow(start, readable, readable & ~block.duplicated());
  }
}

void BlockTables::add(ManagedBlock& block, Side side, const PageMask& pages) {
  const PageMask duplicated = block.duplicated();
  const auto map_on = [&](Side holder, const PageMask& some) {
    map(block, side, holder, some & ~duplicated, true);
    map(block, side, holder, some & duplicated, false);
  };
  const PageMask wanted = pages & ~block.in_transit;
  map_on(side, block.sides[side].resident & wanted);
  PageMask remote = block.sides[side].remote & wanted;
  for (const auto& [holder, there] : block.sides) {
    if ((remote & there.resident).none() || !can_map(block.range, side, holder)) continue;
    map_on(holder, remote & there.resident);
    remote &= ~there.resident;
  }
}

// A GPU that shares the process's table keeps what that says of its own memory, and of its linked
// peers', in its own TLBs. Only the rest is asked of the host by ATS.
void BlockTables::map(ManagedBlock& block, Side side, Side holder, const PageMask& pages,
                      bool writable) {
  const ManagedRange& range = block.range;
  ProcessTables& tables = range.owner.tables();
  const VirtualAddress start = range.allocation->first_page + block.offset;
  const std::uint64_t page_size =
      side ? hardware_.paging(*side)->page_size() : range.host_page_size;
  const bool is_by_pasid =
      side && side != holder && range.is_shared_with(side) && !(holder && is_near(*side, *holder));
  for_each_run(pages, [&](std::uint64_t first, std::uint64_t count) {
    const std::uint64_t end = (first + count) * base_page_size;
    for (std::uint64_t offset = first * base_page_size; offset < end;) {
      const Extent frames = is_by_pasid
                                ? Extent{shared_address(tables.pasid(), start + offset), end}
                                : locate(block, holder, side, offset);
      const std::uint64_t bytes = std::min(frames.bytes, end - offset);
      tables.of(side).map(start + offset, frames.address, bytes, page_size, writable);
      offset += bytes;
    }
  });
}

Extent BlockTables::locate(ManagedBlock& block, Side holder, Side viewer,
                           std::uint64_t offset) const {
  if (!holder) {
    const Extents& frames =
        viewer ? block.range.host_frames_on_bus.at(*viewer) : block.range.allocation->frames;
    return *frames.from(block.offset + offset);
  }
  PhysicalAddress address = block.sides[holder].chunk->address + offset;
  if (viewer && viewer != holder) {
    address = *system_.mapper(*viewer).window_on(*holder) +
              (address - hardware_.devices[*holder]->attachment.bar);
  }
  return {address, block.bytes - offset};
}

}  // namespace uvasim::driver
