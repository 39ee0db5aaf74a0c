#include "models/driver/paging/migrator.hpp"

#include <algorithm>
#include <bit>
#include <iterator>

namespace uvasim::driver {

Migrator::Migrator(const DriverPart& shared)
    : DriverPart(shared), tables(shared), claims_(hardware_.devices.size()) {
  for (DeviceId gpu = 0; gpu < hardware_.devices.size(); ++gpu) {
    if (hardware_.paging(gpu) == nullptr) continue;
    residents_.try_emplace(
        gpu, gpu,
        EvictionPolicies::make_for({context_, settings_.paging.custom}, settings_.paging.eviction,
                                   context_.seed() + residents_.size()));
  }
  context_.add_statistic("migrated_bytes", migrated_bytes_,
                         "Memory that faults, prefetches and counters moved or duplicated");
  context_.add_statistic("evicted_bytes", evicted_bytes_, "Memory that left a full GPU");
  context_.add_statistic("fault.unmap_ns", unmapping_, "Spent on unmapping and shootdowns");
  context_.add_statistic("fault.copy_ns", copying_, "Spent on moving managed pages");
  context_.add_statistic("fault.zero_ns", zeroing_, "Spent on clearing fresh managed pages");
  context_.add_statistic("fault.map_ns", mapping_, "Spent on mapping managed pages");
  context_.add_statistic("fault.evict_ns", evicting_, "Spent on evictions, besides their moves");
}

Task<Migrator::Room> Migrator::find_room(ManagedBlock& block, DeviceId gpu) {
  Residence& there = block.sides[gpu];
  ResidentBlocks& residents = residents_.at(gpu);
  if (there.chunk) residents.renew(block);
  while (!there.chunk) {
    if (claims_[gpu] > 0) co_return Room::later;
    there.chunk = system_.pool(gpu).try_take(std::bit_ceil(block.bytes));
    if (there.chunk) {
      residents.add(block);
      break;
    }
    // Linux falls back to another node.
    if (block.range.style == PagingStyle::coherent) co_return Room::never;
    const bool has_evicted = co_await evict_from(gpu);
    if (!has_evicted) co_return residents.is_empty() ? Room::never : Room::later;
  }
  co_return Room::found;
}

Task<bool> Migrator::evict_from(DeviceId gpu) {
  ManagedBlock* chosen = holds_blocks(gpu) ? residents_.at(gpu).choose_victim() : nullptr;
  if (chosen == nullptr) co_return false;
  ManagedBlock& victim = *chosen;
  const ScopeGuard guard = co_await victim.lock.hold();
  co_await spend(settings_.paging.fault.evict_time, evicting_);
  co_await move(victim, {.pages = victim.sides[gpu].resident, .evicted_from = gpu});
  co_return true;
}

Task<> Migrator::move(ManagedBlock& block, Move move) {
  co_await unmap(block, move);
  co_await copy(block, move);
  co_await map(block, move);
}

Task<> Migrator::unmap(ManagedBlock& block, Move move) {
  const PageMask missing = move.pages & ~block.sides[move.to].resident;
  return hide(block,
              move.evicted_from ? move.pages : missing | (move.exclusive & block.duplicated()));
}

Task<> Migrator::copy(ManagedBlock& block, Move move) {
  PageMask missing = move.pages & ~block.sides[move.to].resident;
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
}

Task<> Migrator::map(ManagedBlock& block, Move move) {
  const PageMask arriving = move.pages & ~block.sides[move.to].resident;
  const bool is_in_cpus_table = !move.to || block.range.is_shared_with(std::nullopt);
  co_await spend((move.evicted_from ? Time::zero() : settings_.paging.fault.map_time) +
                     time_on_host(block, is_in_cpus_table ? arriving : PageMask()),
                 mapping_);

  for (auto& entry : block.sides) {
    entry.second.resident &= ~move.exclusive;
    entry.second.remote &= ~arriving;
  }
  if (move.evicted_from) {
    const AccessCounterSettings& counters = settings_.paging.access_counters;
    Residence& there = block.sides[move.evicted_from];
    evicted_bytes_ += move.pages.count() * base_page_size;
    there.resident.reset();
    there.pinned.reset();
    block.thrashing.forget(move.pages);
    if (counters.enabled && counters.maps_evicted) there.remote |= move.pages & ~block.read_mostly;
    if (counters.enabled && !counters.maps_evicted) there.accessed_by &= ~move.pages;
  }
  block.sides[move.to].resident |= move.pages;
  settle(block);
}

Task<> Migrator::end_remote_mappings(ManagedBlock& block, PageMask pages) {
  co_await hide(block, pages & block.anywhere(&Residence::remote));
  for (auto& entry : block.sides) entry.second.remote &= ~pages;
  settle(block);
}

void Migrator::settle(ManagedBlock& block) {
  block.in_transit.reset();
  for (auto& [side, there] : block.sides) {
    const PageMask wanted =
        there.remote | (block.range.is_shared_with(side)
                            ? there.accessed_by
                            : there.accessed_by & ~block.read_mostly & ~there.preferred);
    there.remote.reset();
    for (const auto& [holder, held] : block.sides) {
      const PageMask pages = wanted & held.resident & ~there.resident;
      if (pages.any() && tables.can_map(block.range, side, holder)) there.remote |= pages;
    }
    tables.remap(block, side);
  }
  for (auto& [side, there] : block.sides) {
    if (!there.chunk || there.resident.any()) continue;
    residents_.at(*side).remove(block);
    system_.pool(side).give_back(*std::exchange(there.chunk, std::nullopt));
  }
}

// A GPU's accesses that are under way may still need the process's own table, so that comes last.
Task<> Migrator::hide(ManagedBlock& block, PageMask pages) {
  pages &= ~block.in_transit;
  block.in_transit |= pages;
  std::vector<DeviceId> gpus;
  PageMask on_cpu;
  for (const auto& [side, there] : block.sides) {
    const PageMask lost = (there.resident | there.remote) & pages;
    if (!side) on_cpu = lost;
    if (lost.any()) add_device(gpus, side);
  }
  if (gpus.empty() && on_cpu.none()) co_return;

  const Time start = events_.now();
  const bool cpu_comes_last = block.range.is_shared_with(std::nullopt);
  for (const DeviceId gpu : gpus) tables.remap(block, gpu);
  if (on_cpu.any() && !cpu_comes_last) tables.remap(block, std::nullopt);
  co_await events_.sleep(settings_.paging.fault.unmap_time + time_on_host(block, on_cpu));
  for (const DeviceId gpu : gpus) co_await hardware_.paging(gpu)->engine_mmu().uses().drain();
  if (cpu_comes_last) tables.remap(block, std::nullopt);
  unmapping_ += events_.now() - start;
}

Task<> Migrator::transfer(ManagedBlock& block, Side from, Side to, PageMask pages) {
  const Time start = events_.now();
  if (from && to && tables.can_map(block.range, from, to)) {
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
      const std::uint64_t own = tables.locate(block, gpu, gpu, offset).address.value;
      const Extent far = tables.locate(block, other, gpu, offset);
      const std::uint64_t bytes = std::min(far.bytes, end - offset);
      job.segments.push_back(
          {is_inward ? far.address.value : own, is_inward ? own : far.address.value, bytes});
      offset += bytes;
    }
  });
  return hardware_.paging(gpu)->paging_engine(is_inward).run(std::move(job));
}

Time Migrator::time_on_host(const ManagedBlock& block, const PageMask& pages) const {
  return settings_.paging.fault.host_page_time *
         static_cast<std::int64_t>(
             ceil_div(pages.count() * base_page_size, block.range.host_page_size));
}

Task<> Migrator::spend(Time time, Time& total) {
  total += time;
  co_await events_.sleep(time);
}

}  // namespace uvasim::driver
