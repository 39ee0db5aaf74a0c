#include "models/driver/paging/access_counters.hpp"

namespace uvasim::driver {

AccessCounters::AccessCounters(const DriverPart& shared, ManagedRanges& ranges, Migrator& migrator,
                               FaultResolver& resolver, DeviceId gpu)
    : DriverPart(shared), ranges_(ranges), migrator_(migrator), resolver_(resolver), gpu_(gpu) {
  context_.add_statistic("access_counters.notifications", notifications_,
                         "Times that a GPU used a block often enough over a link to migrate it");
}

BlockPtr AccessCounters::block_at(const PageTable& table, VirtualAddress address) const {
  if (!settings_.paging.access_counters.enabled) return nullptr;
  BlockPtr block = ranges_.find(static_cast<Pasid>(table.id()), address);
  if (block && block->range.style == PagingStyle::coherent && !hardware_.is_coherent(gpu_))
    return nullptr;
  return block;
}

void AccessCounters::count(const PageTable& table, VirtualAddress address, std::uint32_t accesses) {
  const BlockPtr block = block_at(table, address);
  if (!block) return;
  Residence& there = block->sides[gpu_];
  there.counted.set(ManagedRanges::page_of(address));
  const std::uint32_t threshold = settings_.paging.access_counters.threshold;
  if (there.remote_accesses < threshold && (there.remote_accesses += accesses) >= threshold) {
    events_.after(settings_.paging.fault.interrupt_time + settings_.paging.fault.wake_time,
                  [this, block] { tasks_.spawn(serve(block)); });
  }
}

// As in the real driver, the pages are unmapped before room is made for them.
Task<> AccessCounters::serve(BlockPtr pointer) {
  const ScopeGuard turn = co_await turn_.hold();
  const ScopeGuard scope = log_.during(Activity::migration);
  ManagedBlock& block = *pointer;
  const ScopeGuard guard = co_await block.lock.hold();
  Residence& there = block.sides[gpu_];
  const PageMask movable = there.remote & ~block.anywhere(&Residence::pinned) &
                           (there.preferred | ~block.anywhere(&Residence::preferred));
  const PageMask used = whole_pages(block, std::exchange(there.counted, {})) & movable;
  const bool has_no_room = block.range.style == PagingStyle::coherent && !there.chunk &&
                           system_.pool(gpu_).free_bytes_in(block_bytes) == 0;
  if (used.any() && !has_no_room && !block.range.is_released &&
      resolver_.follows_counters(block, gpu_, used) &&
      migrator_.tables.connect(block.range, gpu_)) {
    co_await events_.sleep(settings_.paging.fault.block_time);
    const PageMask pages = resolver_.with_prefetched(pointer, gpu_, used) & movable;
    const Migrator::Move move{gpu_, pages, pages & ~block.read_mostly};
    co_await migrator_.unmap(block, move);
    const Migrator::Room room = co_await migrator_.find_room(block, gpu_);
    if (room == Migrator::Room::found) {
      ++notifications_;
      co_await migrator_.move(block, move);
    } else {
      migrator_.settle(block);
    }
  }
  there.remote_accesses = 0;
}

}  // namespace uvasim::driver
