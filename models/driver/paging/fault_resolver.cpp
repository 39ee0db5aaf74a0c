#include "models/driver/paging/fault_resolver.hpp"

namespace uvasim::driver {

FaultResolver::FaultResolver(const DriverPart& shared, Migrator& migrator)
    : DriverPart(shared),
      migrator_(migrator),
      prefetcher_(
          Prefetchers::make_for({context_, settings_.paging.custom}, settings_.paging.prefetcher)),
      placement_(PlacementPolicies::make_for({context_, settings_.paging.custom},
                                             settings_.paging.placement)) {
  context_.add_statistic("fault.block_ns", deciding_, "Spent on deciding what to do with blocks");
  context_.add_statistic("thrashing.throttles", throttles_,
                         "Times that faults on a block were held back");
  context_.add_statistic("thrashing.pins", pins_,
                         "Times that pages of a block were pinned where all can map them");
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
  if (block.range.is_released) co_return Outcome{};

  faulted = whole_pages(block, faulted);
  written = whole_pages(block, written);
  Outcome outcome = meet_thrashing(pointer, side, faulted & (written | ~block.read_mostly));
  const Places places = choose_places(block, side, faulted & ~outcome.throttled, written);
  for (const auto& entry : places) {
    Migrator::Move move{entry.first, entry.second};
    if (places.size() == 1) move.pages = with_prefetched(pointer, move.to, move.pages, written);
    if (move.to) {
      const Migrator::Room room = co_await migrator_.find_room(block, *move.to);
      outcome.lacks_room = room == Migrator::Room::later;
      if (outcome.lacks_room) break;
      if (room == Migrator::Room::never) move.to.reset();
    }
    move.exclusive = move.pages & (written | ~block.read_mostly);
    co_await migrator_.move(block, move);
    if (move.to == side) {
      block.thrashing.note_arrival(side, move.pages, events_.now());
    } else {
      block.sides[side].remote |= move.pages;
      migrator_.settle(block);
    }
  }
  co_return outcome;
}

// Pages that thrash are pinned where both sides can map them: at once in a preferred place or on a
// GPU that both reach quickly, and otherwise only after waits. One that is preferred on a GPU which
// the other cannot map goes on thrashing.
FaultResolver::Outcome FaultResolver::meet_thrashing(const BlockPtr& pointer, Side side,
                                                     const PageMask& faulted) {
  ManagedBlock& block = *pointer;
  if (block.range.style == PagingStyle::coherent) return {};
  const ThrashRecord::Verdict verdict =
      block.thrashing.judge(settings_.paging.thrashing, side,
                            faulted & ~block.anywhere(&Residence::pinned), events_.now());
  PageMask left = verdict.thrashing;
  const BlockTables& tables = migrator_.tables;
  const PageMask unadvised = ~block.anywhere(&Residence::preferred);
  for (const auto& [holder, there] : block.sides) {
    const PageMask held = verdict.thrashing & there.resident;
    if (held.none()) continue;
    const auto pin_if_mapped = [&, from = holder](Side place, PageMask pages) {
      pages &= held & left;
      if (pages.none() || !tables.can_map(block.range, side, place) ||
          !tables.can_map(block.range, from, place))
        return;
      block.sides[place].pinned |= pages;
      left &= ~pages;
    };
    for (const auto& entry : block.sides) pin_if_mapped(entry.first, entry.second.preferred);
    if (tables.has_fast_access(block.range, side, holder))
      pin_if_mapped(holder ? holder : side, held);
    pin_if_mapped(side, verdict.exhausted & unadvised);
    pin_if_mapped(std::nullopt, verdict.exhausted & unadvised);
  }
  if (left != verdict.thrashing) {
    ++pins_;
    tasks_.spawn(unpin_later(pointer, verdict.thrashing & ~left));
  }
  if (left.none()) return {};
  ++throttles_;
  const Time from = std::max(throttled_until_, events_.now());
  throttled_until_ = std::max(from, verdict.until);
  throttled_ += throttled_until_ - from;
  return {left, verdict.until};
}

// The rules are those of NVIDIA's driver, in its order.
FaultResolver::Places FaultResolver::choose_places(ManagedBlock& block, Side side, PageMask pages,
                                                   const PageMask& written) {
  Places places;
  const auto put = [&](Side place, const PageMask& some) {
    if ((pages & some).none() || !migrator_.tables.can_map(block.range, side, place)) return;
    places[place] |= pages & some;
    pages &= ~some;
  };
  const Residence& own = block.sides[side];
  put(side, block.read_mostly | own.preferred);
  for (const auto& [place, there] : block.sides) put(place, there.pinned);
  for (const auto& [place, there] : block.sides) put(place, there.resident & own.accessed_by);
  for (const auto& [place, there] : block.sides) put(place, there.preferred);
  // Linux knows a GPU's memory only if the link is coherent.
  const bool is_apart =
      side && block.range.style == PagingStyle::coherent && !hardware_.is_coherent(*side);
  if (!is_apart && pages.any()) put(place_by_policy(block, side, pages, written), pages);
  put(is_apart ? Side() : side, pages);
  return places;
}

Side FaultResolver::place_by_policy(ManagedBlock& block, Side side, const PageMask& pages,
                                    const PageMask& written) {
  const std::string name = placement_->place(demand_for(block, side, pages, written));
  if (name == hardware_.name_of(side)) return side;
  if (name == hardware_.name_of(Side())) return std::nullopt;
  for (DeviceId gpu = 0; gpu < hardware_.devices.size(); ++gpu) {
    if (hardware_.paging(gpu) == nullptr || hardware_.name_of(gpu) != name) continue;
    const bool is_known = block.range.style != PagingStyle::coherent || hardware_.is_coherent(gpu);
    return is_known && migrator_.tables.connect(block.range, gpu) ? gpu : side;
  }
  throw InputError({}, "the placement policy '{}' chose '{}', which is neither the CPU nor a GPU",
                   settings_.paging.placement, name);
}

PageDemand FaultResolver::demand_for(ManagedBlock& block, Side side, const PageMask& pages,
                                     const PageMask& written) const {
  PageDemand demand{.block = facts_of(block),
                    .processor = hardware_.name_of(side),
                    .faulted = pages,
                    .written = written & pages,
                    .resident = block.sides[side].resident,
                    .existing = block.existing,
                    .time = events_.now()};
  std::size_t most = 0;
  for (const auto& [holder, there] : block.sides) {
    const std::size_t held = (there.resident & pages).count();
    if (held > most) demand.holder = hardware_.name_of(holder);
    most = std::max(most, held);
  }
  return demand;
}

// Advice splits a block, so nothing comes along for which it differs.
PageMask FaultResolver::with_prefetched(const BlockPtr& pointer, Side to, const PageMask& pages,
                                        const PageMask& written) {
  ManagedBlock& block = *pointer;
  const Residence& there = block.sides[to];
  const PageMask elsewhere = block.anywhere(&Residence::preferred) & ~there.preferred;
  if ((pages & elsewhere & ~block.read_mostly).any()) return pages;
  PageMask alike = block.existing;
  const auto keep_alike = [&](const PageMask& advice) {
    if ((pages & advice).none()) alike &= ~advice;
    if ((pages & ~advice).none()) alike &= advice;
  };
  keep_alike(block.read_mostly);
  for (const auto& entry : block.sides) {
    keep_alike(entry.second.preferred);
    keep_alike(entry.second.accessed_by);
  }

  const bool is_first_touch = block.anywhere(&Residence::resident).none();
  const PageDemand demand = demand_for(block, to, pages, written);
  PageMask chosen = is_first_touch && (pages & there.preferred).any()
                        ? alike
                        : prefetcher_->choose(demand) & alike;
  send_ahead(pointer, to, prefetcher_->choose_blocks(demand));
  chosen &= ~block.thrashing.suspects() & ~block.anywhere(&Residence::pinned);
  if (!to) chosen &= ~there.resident;  // the CPU would have to map them anew
  // A first touch takes no page from where it is.
  if (block.range.style == PagingStyle::coherent &&
      (pages & block.anywhere(&Residence::resident)).none())
    chosen &= ~block.anywhere(&Residence::resident);
  return whole_pages(block, chosen | pages);
}

void FaultResolver::send_ahead(const BlockPtr& cause, Side to,
                               const std::vector<VirtualAddress>& addresses) {
  ManagedRange& range = cause->range;
  std::vector<BlockPart> parts;
  for (const VirtualAddress address : addresses) {
    const std::uint64_t index = (address - range.allocation->first_page) / block_bytes;
    if (index >= range.blocks.size() || &range.blocks[index] == cause.get()) continue;
    ManagedBlock& block = range.blocks[index];
    const Residence& there = block.sides[to];
    const PageMask pages = whole_pages(
        block, ~there.resident & ~block.thrashing.suspects() & ~block.anywhere(&Residence::pinned) &
                   (there.preferred | ~block.anywhere(&Residence::preferred)));
    if (pages.any() && sent_ahead_.emplace(&block, to).second)
      parts.push_back({BlockPtr(cause, &block), pages});
  }
  if (!parts.empty()) tasks_.spawn(fetch(std::move(parts), to));
}

Task<> FaultResolver::fetch(std::vector<BlockPart> parts, Side to) {
  const ScopeGuard scope = log_.during(Activity::migration);
  Prefetch prefetch(*this, migrator_, to);
  Task<> running = prefetch.run(parts);
  co_await running;
  for (const BlockPart& part : parts) sent_ahead_.erase({part.block.get(), to});
}

Task<> FaultResolver::unpin_later(BlockPtr block, PageMask pages) {
  co_await events_.sleep(settings_.paging.thrashing.pin_time);
  const ScopeGuard guard = co_await block->lock.hold();
  block->thrashing.forget(pages);
  for (auto& entry : block->sides) entry.second.pinned &= ~pages;
  if (!block->range.is_released) co_await migrator_.end_remote_mappings(*block, pages);
}

}  // namespace uvasim::driver
