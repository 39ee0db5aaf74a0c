#include "models/hardware/gpu/untimed/untimed_grid.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace uvasim::gpu {
namespace {

// In instructions of a warp.
constexpr double shortest_span = 256;
constexpr double unpaced_span = 4096;
constexpr double longest_span = 16384;
// What a round stores is to stay in the host's caches until it is committed.
constexpr double lines_in_a_round = 8192;
constexpr std::size_t lines_worth_threads = 1024;

}  // namespace

UntimedGrid::UntimedGrid(UntimedCores& cores, Grid& grid)
    : cores_(cores),
      grid_(grid),
      habits_(cores.habits[grid.source->shape().name]),
      own_spares_(UntimedCores::most_strands),
      chunks_before_(cores.pages.chunks_made()),
      sectors_before_(grid.work.store_sectors) {
  terms_.grid = &grid;
  terms_.on_answer = [this] {
    if (answer_) answer_->open();
  };
  terms_.is_filling = [this] {
    const std::uint64_t chunks = cores_.pages.chunks_made() - chunks_before_;
    return chunks > 0 && (grid_.work.store_sectors - sectors_before_) * sector_bytes / chunks >=
                             PhysicalMemory::chunk_bytes / 4;
  };
  if (grid.source->footprint() != nullptr) skimmer_.emplace(cores, grid, terms_.on_answer);
  for (std::unique_ptr<BlockSource>& source : std::exchange(grid.paused, {})) {
    const auto sm = static_cast<unsigned>(blocks_.size() % cores.shared.settings.sms);
    blocks_.push_back(
        std::make_unique<UntimedBlock>(UntimedBlock{.source = std::move(source), .sm = sm}));
  }
}

UntimedGrid::Round UntimedGrid::run(const Plan& plan) {
  const bool was_waiting = has_waits();
  std::uint64_t warps = grid_.places * grid_.block_needs.warps;
  if (grid_.dispatched == grid_.blocks) {
    warps = 0;
    for (const auto& block : blocks_)
      warps += grid_.block_needs.warps - static_cast<unsigned>(std::popcount(block->turn.finished));
  }
  const std::uint64_t fresh = plan_fresh(plan);
  Round round = run_strands(skimmer_ ? 0 : fresh);
  if (skimmer_ && !grid_.fault) round.work += skimmer_->skim(plan.reserve, plan.most_sectors);
  round.warps = warps;
  round.has_waited = was_waiting || has_waits();

  count(round.work);
  cores_.shared.context.events().beat();
  return round;
}

void UntimedGrid::count(const simt::Work& work) {
  grid_.work += work;
  GpuCounters& counters = cores_.shared.counters;
  counters.warp_instructions += work.warp_instructions;
  counters.thread_instructions += work.thread_instructions;
  counters.global_load_sectors += work.load_sectors;
  counters.global_store_sectors += work.store_sectors;
  counters.barrier_arrivals += work.barrier_arrivals;
  counters.warpgroup_steps += work.warpgroup_steps;
  counters.bulk_copies += work.bulk_copies;
  counters.bulk_bytes += work.bulk_bytes;
}

// Most blocks are to end within the round in which they start, so that the next can use their
// registers while those are in the host's cache.
std::uint64_t UntimedGrid::plan_fresh(const Plan& plan) {
  const double length = std::max(habits_.length, 1.0);
  span_ = std::clamp(habits_.length > 0 ? 4 * length : 2 * span_, shortest_span, longest_span);
  const std::uint64_t unstarted = grid_.blocks - grid_.dispatched;
  const auto free = static_cast<double>(free_places());
  double fresh = free;
  if (habits_.length > 0 && length < span_ && !plan.is_faulting) {
    fresh = std::min(free * span_ / length,
                     std::max<double>(lines_in_a_round / std::max(habits_.lines, 1.0),
                                      UntimedCores::most_strands));
  }
  double quota = plan.is_paced ? span_ : std::max(span_, unpaced_span);
  terms_.starts_all = plan.is_faulting;
  terms_.fresh_quota = static_cast<std::int32_t>(quota);
  if (plan.is_paced && unstarted > 0 && progress_ > 0) quota = std::min(quota, progress_);
  if (plan.is_paced && unstarted == 0 && habits_.length > 0)
    quota = std::clamp(length / 8, shortest_span, quota);
  terms_.quota = std::max(static_cast<std::int32_t>(quota), 1);
  const std::uint64_t most =
      round_down(unstarted - std::min(unstarted, plan.reserve), grid_.cluster_blocks);
  return std::min(round_up(static_cast<std::uint64_t>(fresh), grid_.cluster_blocks), most);
}

UntimedGrid::Round UntimedGrid::run_strands(std::uint64_t fresh) {
  // The blocks of a cluster must see each other's stores.
  const std::size_t strands =
      std::min<std::uint64_t>(grid_.cluster_blocks > 1 ? 1 : UntimedCores::most_strands,
                              std::max<std::uint64_t>(blocks_.size(), fresh));
  if (strands == 0) return {};
  SharedParts& shared = cores_.shared;
  terms_.now = shared.now();
  const std::uint64_t free = free_places();
  const std::uint64_t dispatched = grid_.dispatched;
  const bool has_work = fresh > 0 || !std::ranges::all_of(blocks_, [](const auto& block) {
                          return block->is_dormant;
                        });
  deal(strands, fresh);
  const auto first_step = [&](std::size_t index) {
    cores_.strands[index].run_beside_others(terms_);
  };
  if (has_work && grid_.source->allows_threads()) {
    shared.context.environment().threads.for_each(strands, first_step);
  } else {
    for (std::size_t index = 0; index < strands; ++index) first_step(index);
  }
  commit(strands);

  Round round;
  Strand::Tally all;
  ++rounds_;
  for (std::size_t index = 0; index < strands; ++index) {
    Strand& strand = cores_.strands[index];
    if (grid_.fault) strand.tally.fault = grid_.fault;
    strand.run_alone();
    report_uses(strand, static_cast<unsigned>((rounds_ * strands + index) % shared.settings.sms));
    collect(strand, all, round.work);
    if (!strand.spare.empty()) own_spares_[index] = std::move(strand.spare.back());
    for (auto& block : std::exchange(strand.spare, {})) {
      if (block) spares_.push_back(std::move(block));
    }
  }
  for (std::size_t index = strands; index-- > 0;) {
    for (auto& ranges = cores_.strands[index].fresh; !ranges.empty(); ranges.pop_back())
      grid_.return_unstarted(ranges.back());
  }

  shared.counters.blocks += grid_.dispatched - dispatched;
  grid_.retired += all.retired;
  grid_.least_time = std::max(grid_.least_time, all.least_time);
  if (all.retired > 0) {
    const auto blend = [](double& mean, double latest) {
      mean = mean > 0 ? (mean + latest) / 2 : latest;
    };
    blend(habits_.length,
          static_cast<double>(all.retired_lengths) / static_cast<double>(all.retired));
    blend(habits_.lines,
          static_cast<double>(round.work.store_sectors) / 4 / static_cast<double>(all.retired));
  }
  progress_ = free > 0 && habits_.length < span_
                  ? static_cast<double>(all.fresh_lengths) / static_cast<double>(free)
                  : 0;
  round.longest = all.longest;
  return round;
}

void UntimedGrid::deal(std::size_t strands, std::uint64_t fresh) {
  while (cores_.strands.size() < strands)
    cores_.strands.emplace_back(cores_.shared, cores_.pages, cores_.far);
  if (std::exchange(cores_.last_grid, grid_.id) != grid_.id)
    std::ranges::for_each(cores_.strands, &Strand::forget_lines);
  for (auto& source : std::exchange(grid_.idle_blocks, {}))
    spares_.push_back(std::make_unique<UntimedBlock>(UntimedBlock{std::move(source)}));

  const std::uint64_t free = free_places();
  const std::uint64_t starters = std::min<std::uint64_t>({strands, free, fresh});
  const auto share = [](std::uint64_t all, std::uint64_t part, std::uint64_t parts) {
    return part < parts ? all * (part + 1) / parts - all * part / parts : 0;
  };
  auto next = blocks_.begin();
  for (std::size_t index = 0; index < strands; ++index) {
    Strand& strand = cores_.strands[index];
    strand.memory.log.has_stores = !grid_.watchers.empty();
    strand.memory.log.has_loads = std::ranges::any_of(grid_.watchers, &RequestWatcher::wants_loads);
    for (std::uint64_t left = share(blocks_.size(), index, strands); left > 0; --left)
      strand.blocks.push_back(std::move(*next++));
    strand.places = share(free, index, starters);
    for (std::uint64_t left = share(fresh, index, starters); left > 0;
         left -= strand.fresh.back().count)
      strand.fresh.push_back(grid_.take_unstarted(left));
    if (strand.fresh.empty()) continue;
    for (std::uint64_t left = std::min(strand.places - 1, spares_.size() / (starters - index));
         left > 0; --left) {
      strand.spare.push_back(std::move(spares_.back()));
      spares_.pop_back();
    }
    if (!own_spares_[index] && !spares_.empty()) {
      own_spares_[index] = std::move(spares_.back());
      spares_.pop_back();
    }
    // The first block makes what all of them share.
    if (!own_spares_[index] && index == 0)
      own_spares_[0] = std::make_unique<UntimedBlock>(UntimedBlock{grid_.source->make_block()});
    if (own_spares_[index]) strand.spare.push_back(std::move(own_spares_[index]));
  }
  blocks_.clear();
  for (std::size_t index = 0; index < strands; ++index) {
    if (own_spares_[index]) cores_.strands[index].spare.push_back(std::move(own_spares_[index]));
  }
}

void UntimedGrid::commit(std::size_t strands) {
  std::size_t lines = 0;
  for (std::size_t index = 0; index < strands; ++index)
    lines += cores_.strands[index].memory.outbox.size();
  ThreadTeam& threads = cores_.shared.context.environment().threads;
  const unsigned parts = lines >= lines_worth_threads ? std::min(threads.size(), 4U) : 1;
  threads.for_each(parts, [&](std::size_t part) {
    for (std::size_t index = 0; index < strands; ++index)
      cores_.strands[index].memory.outbox.commit(static_cast<unsigned>(part), parts);
  });
  for (std::size_t index = 0; index < strands; ++index) cores_.strands[index].memory.outbox.clear();
}

// The TLBs, the links and the access counters hear of a round's pages, so that they stay warm.
void UntimedGrid::report_uses(Strand& strand, unsigned sm) {
  SharedParts& shared = cores_.shared;
  simt::DirectMemory& memory = strand.memory;
  const PageTable& table = *grid_.table;
  for (const simt::DirectMemory::PageUse& use : memory.uses()) {
    shared.mmu.translate_for_sm(sm, table, {use.address}, use.is_write, shared.counters.l1_tlb);
    if (grid_.regions) grid_.regions->add(use.address);
  }
  if (grid_.regions) {
    for (const std::uint64_t used : memory.dense_pages())
      cores_.recent.add(&table, used & ~std::uint64_t{1}, base_page_size, (used & 1) != 0);
  }
  VirtualAddress found_for;
  std::optional<Translation> page;
  for (const auto& [first, times, earlier] : memory.requests.runs()) {
    const VirtualAddress address{first.address};
    if (!page || !page->covers(found_for, address)) page = table.look_up(found_for = address);
    if (page)
      cores_.port.tell(page->apply(address), first.bytes, first.kind != simt::AccessKind::load,
                       times, Flow::kernel);
    shared.mmu.count_remote_accesses(table, address, times);
    if (first.is_cached) shared.counters.l1_cache.misses += times;
  }
  shared.counters.l1_cache.hits += memory.requests.filtered;
  memory.clear_uses();
  for (RequestWatcher* watcher : grid_.watchers) watcher->take(memory.log.requests);
  memory.log.requests.clear();
}

void UntimedGrid::collect(Strand& strand, Strand::Tally& all, simt::Work& work) {
  const Strand::Tally own = std::exchange(strand.tally, {});
  if (own.fault) grid_.fail(*own.fault);
  all.retired += own.retired;
  all.retired_lengths += own.retired_lengths;
  all.fresh_lengths += own.fresh_lengths;
  all.longest = std::max(all.longest, own.longest);
  all.least_time = std::max(all.least_time, own.least_time);
  work += std::exchange(strand.memory.work, {});
  std::ranges::move(strand.blocks, std::back_inserter(blocks_));
  strand.blocks.clear();
}

bool UntimedGrid::has_waits() const {
  return (skimmer_ && skimmer_->has_waits()) ||
         std::ranges::any_of(blocks_, [](const auto& block) { return block->all_waits > 0; });
}

Task<> UntimedGrid::next_answer() {
  co_await answer_.emplace(cores_.shared.context.events()).wait();
  answer_.reset();
}

Task<> UntimedGrid::await_answers(std::uint64_t reserve) {
  cores_.far.raise_faults();
  const bool may_start =
      grid_.dispatched + reserve < grid_.blocks && free_places() >= grid_.cluster_blocks;
  if (!may_start && !is_over() && has_waits() &&
      std::ranges::all_of(blocks_, [](const auto& block) { return block->is_dormant; }))
    co_await next_answer();
}

Task<> UntimedGrid::give_back() {
  for (;;) {
    cores_.far.raise_faults();
    while (has_waits()) co_await next_answer();
    if (grid_.fault ||
        std::ranges::none_of(blocks_, [](const auto& block) { return block->turn.stopped != 0; }))
      break;
    terms_.quota = 0;
    count(run_strands(0).work);
  }
  for (std::unique_ptr<UntimedBlock>& block : std::exchange(blocks_, {}))
    grid_.paused.push_back(std::move(block->source));
  std::ranges::move(own_spares_, std::back_inserter(spares_));
  for (std::unique_ptr<UntimedBlock>& block : std::exchange(spares_, {})) {
    if (block) grid_.idle_blocks.push_back(std::move(block->source));
  }
}

std::vector<BlockSource*> UntimedGrid::sources() const {
  std::vector<BlockSource*> all;
  for (const auto& block : blocks_) all.push_back(block->source.get());
  return all;
}

}  // namespace uvasim::gpu
