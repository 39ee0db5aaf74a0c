#include "models/driver/paging/fault_resolver.hpp"

namespace uvasim::driver {

FaultResolver::FaultResolver(const DriverPart& shared, Migrator& migrator)
    : DriverPart(shared),
      migrator_(migrator),
      prefetcher_(Prefetchers::make(settings_.paging.prefetcher)) {
  context_.add_statistic("fault.block_ns", deciding_, "Spent on deciding what to do with blocks");
  context_.add_statistic("thrashing.throttles", throttles_,
                         "Times that faults on a block were held back");
  context_.add_statistic("thrashing.pins", pins_, "Times that a block was pinned to the host");
  context_.add_holdup(Limit::fault_handling, "the driver's work for each batch and block", faults_,
                      [this] { return events_.now(); });
  context_.add_holdup(
      Limit::thrashing, "the driver's throttling of pages that thrash", all_users_,
      [this] { return throttled_ - std::max(throttled_until_ - events_.now(), Time::zero()); });
}

Task<FaultResolver::Outcome> FaultResolver::resolve(BlockPtr pointer, Side side, PageMask faulted,
                                                    PageMask written) {
  ManagedBlock& block = *pointer;
  deciding_ += settings_.paging.fault.block_time;
  co_await events_.sleep(settings_.paging.fault.block_time);
  if (block.range.is_released) co_return Outcome::served;

  const bool only_duplicates = block.is_read_mostly && written.none();
  const auto verdict = only_duplicates ? ThrashRecord::Verdict::proceed
                                       : block.thrashing.judge(settings_.paging.thrashing, side,
                                                               faulted, events_.now());
  if (verdict == ThrashRecord::Verdict::throttle) {
    ++throttles_;
    const Time from = std::max(throttled_until_, events_.now());
    throttled_until_ = std::max(from, block.thrashing.throttled_until());
    throttled_ += throttled_until_ - from;
    co_return Outcome::throttled;
  }
  if (verdict == ThrashRecord::Verdict::pin) {
    ++pins_;
    tasks_.spawn(unpin_later(pointer));
  }

  Migrator::Move move{side,
                      prefetcher_->choose(faulted, block.sides[side].resident, block.existing)};
  if (side && !only_duplicates && stays_on_host(block, *side, faulted)) move.to.reset();
  if (move.to) {
    const Migrator::Room room = co_await migrator_.find_room(block, *move.to);
    if (room == Migrator::Room::later) co_return Outcome::no_room;
    if (room == Migrator::Room::never) move.to.reset();
  }
  if (block.preferred_location == std::optional(move.to)) {
    if (move.to) move.pages = block.existing;
  } else if (block.preferred_location) {  // nothing is prefetched away from there
    move.pages &= faulted | ~block.sides[*block.preferred_location].resident;
  }
  move.exclusive = block.is_read_mostly ? written : move.pages;

  co_await migrator_.move(block, move);
  if (move.to == side) {
    block.thrashing.note_arrival(side, move.pages, events_.now());
  } else {
    block.sides[side].remote |= move.pages;
    migrator_.settle(block);
  }
  co_return Outcome::served;
}

bool FaultResolver::stays_on_host(ManagedBlock& block, DeviceId gpu,
                                  const PageMask& faulted) const {
  const bool prefers_host = block.preferred_location && !*block.preferred_location;
  const bool is_on_host = (faulted & ~block.sides[std::nullopt].resident).none();
  return block.thrashing.is_pinned() || prefers_host ||
         (is_on_host && block.accessed_by.contains(gpu));
}

Task<> FaultResolver::unpin_later(BlockPtr block) {
  co_await events_.sleep(settings_.paging.thrashing.pin_time);
  const ScopeGuard guard = co_await block->lock.hold();
  block->thrashing = {};
  if (!block->range.is_released) co_await migrator_.end_remote_mappings(*block);
}

}  // namespace uvasim::driver
