#include "models/driver/paging/migrator.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

namespace uvasim::driver {

Migrator::Migrator(const DriverPart& shared)
    : DriverPart(shared),
      eviction_(EvictionPolicies::make(settings_.paging.eviction, context_.seed())),
      queues_(hardware_.devices.size()),
      claims_(hardware_.devices.size()) {
  context_.add_statistic("migrated_bytes", migrated_bytes_,
                         "Managed memory that faults, prefetches and counters moved or duplicated");
  context_.add_statistic("evicted_bytes", evicted_bytes_, "Managed memory that left a full GPU");
  context_.add_statistic("fault.unmap_ns", unmapping_, "Spent on unmapping and shootdowns");
  context_.add_statistic("fault.copy_ns", copying_, "Spent on moving managed pages");
  context_.add_statistic("fault.zero_ns", zeroing_, "Spent on clearing fresh managed pages");
  context_.add_statistic("fault.map_ns", mapping_, "Spent on mapping managed pages");
}

bool Migrator::connect(ManagedRange& range, DeviceId gpu) {
  if (range.host_frames_on_bus.contains(gpu)) return true;
  std::optional<Extents> on_bus = system_.mapper(gpu).map(*range.allocation);
  if (on_bus) range.host_frames_on_bus[gpu] = std::move(*on_bus);
  return on_bus.has_value();
}

Task<Migrator::Room> Migrator::find_room(ManagedBlock& block, DeviceId gpu) {
  Residence& there = block.sides[gpu];
  std::list<ManagedBlock*>& queue = queues_[gpu];
  if (there.chunk && eviction_->requeues()) queue.splice(queue.end(), queue, there.in_queue);
  while (!there.chunk) {
    if (claims_[gpu] > 0) co_return Room::later;
    there.chunk = system_.pool(gpu).try_take(std::bit_ceil(block.bytes));
    if (there.chunk) {
      there.in_queue = queue.insert(queue.end(), &block);
      break;
    }
    const bool has_evicted = co_await evict_from(gpu);
    if (!has_evicted) co_return queue.empty() ? Room::never : Room::later;
  }
  co_return Room::found;
}

Task<bool> Migrator::evict_from(DeviceId gpu) {
  std::list<ManagedBlock*>& queue = queues_[gpu];
  if (queue.empty()) co_return false;
  const auto is_free = [](const ManagedBlock* block) { return block->lock.is_free(); };
  const auto chosen = static_cast<std::ptrdiff_t>(eviction_->victim(queue.size()));
  auto found = std::find_if(std::next(queue.begin(), chosen), queue.end(), is_free);
  if (found == queue.end()) found = std::ranges::find_if(queue, is_free);
  if (found == queue.end()) co_return false;

  ManagedBlock& victim = **found;
  const ScopeGuard guard = co_await victim.lock.hold();
  co_await move(victim, {.pages = victim.sides[gpu].resident, .evicted_from = gpu});
  co_return true;
}

Task<> Migrator::move(ManagedBlock& block, Move move) {
  PageMask missing = move.pages & ~block.sides[move.to].resident;
  co_await hide(block,
                move.evicted_from ? move.pages : missing | (move.exclusive & block.duplicated()));

  // The host comes first.
  for (auto& entry : block.sides) {
    const PageMask from_here = missing & entry.second.resident;
    missing &= ~from_here;
    if (!move.evicted_from) migrated_bytes_ += from_here.count() * base_page_size;
    if (from_here.none()) continue;
    const Time start = events_.now();
    co_await transfer(block, entry.first, move.to, from_here);
    if (observers_.empty()) continue;
    for_each_run(from_here, [&](std::uint64_t /*first*/, std::uint64_t count) {
      observers_.notify(&Observer::on_migration,
                        Migration{*block.range.allocation, count * base_page_size, entry.first,
                                  move.to, move.evicted_from.has_value(), start});
    });
  }
  // What is nowhere has never been touched.
  if (missing.any()) {
    co_await spend(system_.zeroing_time(move.to, missing.count() * base_page_size), zeroing_);
  }
  if (move.evicted_from) {
    evicted_bytes_ += move.pages.count() * base_page_size;
  } else {
    co_await spend(settings_.paging.fault.map_time, mapping_);
  }

  for (auto& entry : block.sides) entry.second.resident &= ~move.exclusive;
  if (move.evicted_from) block.sides[move.evicted_from].resident.reset();
  block.sides[move.to].resident |= move.pages;
  settle(block);
}

Task<> Migrator::end_remote_mappings(ManagedBlock& block) {
  PageMask remote;
  for (const auto& entry : block.sides) remote |= entry.second.remote;
  co_await hide(block, remote);
  for (auto& entry : block.sides) entry.second.remote.reset();
  settle(block);
}

void Migrator::settle(ManagedBlock& block) {
  block.in_transit.reset();
  const PageMask on_host = block.sides[std::nullopt].resident;
  for (const DeviceId gpu : block.accessed_by) block.sides[gpu].remote = on_host;
  for (auto& [side, there] : block.sides) {
    there.remote &= on_host & ~there.resident;
    remap(block, side);
    if (there.chunk && there.resident.none()) {
      queues_[*side].erase(there.in_queue);
      system_.pool(side).give_back(*std::exchange(there.chunk, std::nullopt));
    }
  }
}

Task<> Migrator::hide(ManagedBlock& block, PageMask pages) {
  block.in_transit = pages;
  std::vector<Side> losers;
  for (const auto& [side, there] : block.sides) {
    if (((there.resident | there.remote) & pages).any()) losers.push_back(side);
  }
  if (losers.empty()) co_return;

  const Time start = events_.now();
  for (const Side side : losers) remap(block, side);
  co_await events_.sleep(settings_.paging.fault.unmap_time);
  for (const Side side : losers) {
    if (side) co_await hardware_.paging(*side)->engine_mmu().uses().drain();
  }
  unmapping_ += events_.now() - start;
}

Task<> Migrator::transfer(ManagedBlock& block, Side from, Side to, PageMask pages) {
  const Time start = events_.now();
  if (from && to && hardware_.are_linked(*from, *to)) {
    co_await run_engine(block, *from, false, to, pages);
  } else {  // between GPUs, through the frames that the host keeps
    if (from) co_await run_engine(block, *from, false, std::nullopt, pages);
    if (to) co_await run_engine(block, *to, true, std::nullopt, pages);
  }
  copying_ += events_.now() - start;
}

Task<> Migrator::run_engine(ManagedBlock& block, DeviceId gpu, bool is_inward, Side other,
                            PageMask pages) {
  CopyJob job;
  for_each_run(pages, [&](std::uint64_t first, std::uint64_t count) {
    const std::uint64_t end = (first + count) * base_page_size;
    for (std::uint64_t offset = first * base_page_size; offset < end;) {
      const std::uint64_t own = locate(block, gpu, gpu, offset).address.value;
      const Extent far = locate(block, other, gpu, offset);
      const std::uint64_t bytes = std::min(far.bytes, end - offset);
      job.segments.push_back(
          {is_inward ? far.address.value : own, is_inward ? own : far.address.value, bytes});
      offset += bytes;
    }
  });
  return hardware_.paging(gpu)->paging_engine(is_inward).run(std::move(job));
}

void Migrator::remap(ManagedBlock& block, Side side) {
  ProcessTables& tables = block.range.tables;
  const VirtualAddress start = block.range.allocation->first_page + block.offset;
  const std::uint64_t page_size = side ? hardware_.paging(*side)->page_size() : base_page_size;
  tables.unmap(side, start, block.bytes);

  const auto map = [&](const PageMask& pages, Side holder, bool writable) {
    for_each_run(pages & ~block.in_transit, [&](std::uint64_t first, std::uint64_t count) {
      const std::uint64_t end = (first + count) * base_page_size;
      for (std::uint64_t offset = first * base_page_size; offset < end;) {
        const Extent frames = locate(block, holder, side, offset);
        const std::uint64_t bytes = std::min(frames.bytes, end - offset);
        tables.of(side).map(start + offset, frames.address, bytes, page_size, writable);
        offset += bytes;
      }
    });
  };
  const Residence& there = block.sides[side];
  const PageMask duplicated = block.duplicated();
  map(there.resident & ~duplicated, side, true);
  map(there.resident & duplicated, side, false);
  map(there.remote & ~duplicated, std::nullopt, true);
  map(there.remote & duplicated, std::nullopt, false);
  if (!side && hooks_.allow) {
    const PageMask readable = there.resident & ~block.in_transit;
    hooks_.allow(start, readable, readable & ~duplicated);
  }
}

Extent Migrator::locate(ManagedBlock& block, Side side, Side viewer, std::uint64_t offset) const {
  if (side) return {block.sides[side].chunk->address + offset, block.bytes - offset};
  const Extents& frames =
      viewer ? block.range.host_frames_on_bus.at(*viewer) : block.range.allocation->frames;
  return *frames.from(block.offset + offset);
}

Task<> Migrator::spend(Time time, Time& total) {
  total += time;
  co_await events_.sleep(time);
}

}  // namespace uvasim::driver
