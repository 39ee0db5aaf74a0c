#include "models/driver/paging/pager.hpp"

#include <algorithm>

namespace uvasim::driver {

namespace {

// While every block that could be evicted is locked.
constexpr Time retry_interval = 1us;

}  // namespace

Pager::Pager(const DriverPart& shared)
    : DriverPart(shared), migrator_(shared), resolver_(shared, migrator_) {
  for (DeviceId device = 0; device < hardware_.devices.size(); ++device) {
    if (Paging* paging = hardware_.paging(device)) {
      paging->set_fault_handler(
          services_.emplace_back(shared, ranges_, migrator_, resolver_, device));
    }
  }
}

void Pager::adopt(const AllocationPtr& allocation, ProcessTables& tables) {
  has_adopted_ = true;
  ranges_.add(std::make_shared<ManagedRange>(events_, allocation, tables));
}

void Pager::start_on_host(const Allocation& allocation) {
  for (ManagedBlock& block : ranges_.find(allocation)->blocks) {
    if (!block.sides.empty()) continue;
    block.sides[std::nullopt].resident = block.existing;
    migrator_.settle(block);
  }
}

Task<> Pager::release(const Allocation& allocation, std::function<void()> then) {
  const std::shared_ptr<ManagedRange> range = ranges_.find(allocation);
  if (range) {
    range->is_released = true;
    ranges_.remove(*range);
    for (ManagedBlock& block : range->blocks) {
      const ScopeGuard guard = co_await block.lock.hold();
      for (auto& entry : block.sides) entry.second.resident.reset();
      migrator_.settle(block);
    }
  }
  const ScopeGuard scope = log_.during(Activity::driver_call);
  Task<> unmapping = system_.unmapping([&] {
    if (range) {
      for (const auto& [gpu, on_bus] : range->host_frames_on_bus) {
        system_.mapper(gpu).unmap(allocation, on_bus);
      }
    }
    then();
  });
  co_await unmapping;
}

Task<> Pager::serve_host_fault(Pasid pasid, VirtualAddress address, bool is_write) {
  const BlockPtr block = ranges_.find(pasid, address);
  if (!block) co_return;  // it is being freed, and the next try finds it gone
  const ScopeGuard scope = log_.during(Activity::faults);
  const std::size_t page = ManagedRanges::page_of(address);
  {
    const ScopeGuard guard = co_await block->lock.hold();
    if (block->allows(std::nullopt, page, is_write)) co_return;
    const auto outcome = co_await resolver_.resolve(block, std::nullopt, page_range(page, 1),
                                                    page_range(page, is_write ? 1 : 0));
    if (outcome != FaultResolver::Outcome::throttled) co_return;
  }
  co_await events_.until(block->thrashing.throttled_until());
}

Task<> Pager::prefetch(Place start, std::uint64_t bytes, Side to) {
  const ScopeGuard scope = log_.during(Activity::migration);
  const std::vector<BlockPart> parts = parts_of(start, bytes);
  for (const BlockPart& part : parts) co_await prefetch_part(part, to);
}

Task<> Pager::prefetch_part(BlockPart part, Side to) {
  ManagedBlock& block = *part.block;
  const ScopeGuard guard = co_await block.lock.hold();
  const PageMask exclusive = block.is_read_mostly ? PageMask() : part.pages;
  const bool is_there =
      (part.pages & ~block.sides[to].resident).none() && (exclusive & block.duplicated()).none();
  if (is_there || block.range.is_released || (to && !migrator_.connect(block.range, *to)))
    co_return;

  co_await events_.sleep(settings_.paging.fault.block_time);
  if (to) {
    const Migrator::Room room = co_await migrator_.find_room(block, *to);
    if (room != Migrator::Room::found) co_return;
  }
  co_await migrator_.move(block, {to, part.pages, exclusive});
}

Task<> Pager::advise(Place start, std::uint64_t bytes, Advice advice) {
  const std::vector<BlockPart> parts = parts_of(start, bytes);
  for (const BlockPart& part : parts) {
    ManagedBlock& block = *part.block;
    const ScopeGuard guard = co_await block.lock.hold();
    if (block.range.is_released) co_return;
    block.is_read_mostly = advice.read_mostly.value_or(block.is_read_mostly);
    if (advice.preferred_location) block.preferred_location = advice.preferred_location;
    if (advice.drops_preference) block.preferred_location.reset();
    for (const DeviceId gpu : advice.not_accessed_by) block.accessed_by.erase(gpu);
    for (const DeviceId gpu : advice.accessed_by) {
      if (migrator_.connect(block.range, gpu)) block.accessed_by.insert(gpu);
    }
    migrator_.settle(block);
  }
}

Task<> Pager::make_room(DeviceId gpu, std::uint64_t bytes, std::uint64_t unit) {
  const ScopeGuard claim = migrator_.claim(gpu);
  while (migrator_.holds_blocks(gpu) && system_.pool(gpu).free_bytes_in(unit) < bytes) {
    const ScopeGuard scope = log_.during(Activity::migration);
    const bool has_evicted = co_await migrator_.evict_from(gpu);
    if (!has_evicted) co_await events_.sleep(retry_interval);
  }
}

void Pager::read(const Allocation& allocation, std::uint64_t offset, std::span<std::byte> out) {
  const std::shared_ptr<ManagedRange> range = ranges_.find(allocation);
  while (range && !out.empty()) {
    const auto part = out.first(std::min(out.size(), base_page_size - offset % base_page_size));
    Side holder;
    PhysicalAddress address = allocation.frames.from(offset)->address;
    for (const auto& [side, there] : range->blocks[offset / block_bytes].sides) {
      if (!side || !there.resident[offset % block_bytes / base_page_size]) continue;
      holder = side;
      address = there.chunk->address + offset % block_bytes;
    }
    (holder ? system_.pool(holder) : system_.pool_of(allocation)).bytes().read(address, part);
    offset += part.size();
    out = out.subspan(part.size());
  }
}

std::vector<Pager::BlockPart> Pager::parts_of(const Place& start, std::uint64_t bytes) const {
  std::vector<BlockPart> parts;
  const std::shared_ptr<ManagedRange> range = ranges_.find(*start.allocation);
  if (!range || bytes == 0) return parts;
  const std::uint64_t end = ceil_div(start.offset + bytes, base_page_size);
  for (std::uint64_t page = start.offset / base_page_size; page < end;) {
    const std::uint64_t count = std::min(end - page, block_pages - page % block_pages);
    parts.push_back(
        {{range, &range->blocks[page / block_pages]}, page_range(page % block_pages, count)});
    page += count;
  }
  return parts;
}

}  // namespace uvasim::driver
