#include "models/hardware/translation/walker.hpp"

#include <algorithm>
#include <utility>

#include "models/hardware/translation/coalescing.hpp"

namespace uvasim {
namespace {

// The waiting walks that hardware can look through.
constexpr std::size_t walk_buffer_entries = 256;

unsigned page_bits_of(std::uint64_t key) { return static_cast<unsigned>(key % base_page_size); }

}  // namespace

Walker::Walker(const Context& owner, const WalkerSettings& settings, ReadEntry read_entry)
    : Walker(owner, settings,
             [&events = owner.events(), read_entry = std::move(read_entry)](
                 PhysicalAddress entry, EventQueue::Action then) {
               events.at(read_entry(entry), std::move(then));
             }) {}

Walker::Walker(const Context& owner, const WalkerSettings& settings, FetchEntry fetch_entry)
    : events_(owner.events()),
      settings_(settings),
      fetch_entry_(std::move(fetch_entry)),
      cache_(settings.cache_entries),
      ranges_(owner / "range_tlb", settings.range_entries),
      scheduler_(WalkSchedulers::make_for({owner, settings.custom}, settings.scheduling)),
      idle_walkers_(settings.walkers),
      witness_(owner / "walker") {
  if (settings.prefetcher != "none") {
    prefetcher_ = TlbPrefetchers::make_for({owner, settings.custom}, settings.prefetcher,
                                           settings.prefetch_degree);
  }
  owner.add_statistic("page_walks", page_walks_, "Walks, each for all that miss on its page");
  owner.add_statistic("prefetch_walks", prefetch_walks_, "Walks that no access had asked for yet");
  owner.add_statistic("walk_reads", entries_read_, "Table entries that walks read from memory");
  owner.add_statistic("walk_ns", busy_, "Time spent walking, summed over the walkers");
  owner.add_statistic("translating_ns", translating_.total,
                      "Time during which some walk was under way");
  owner.add_resource("page walker", [this] { return busy_ / settings_.walkers; });
}

// Hardware learns a page's size on the way, and lets the misses behind it hit. Looking ahead comes
// to the same, with one walk for each page.
std::uint64_t Walker::walk_key(const PageTable& table, VirtualAddress address, unsigned most_bits) {
  if (!PageTable::in_reach(address)) return 0;
  const auto page = table.look_up(address);
  return page_key(table.id(), address,
                  page ? std::min<unsigned>(page->page_bits, most_bits) : base_page_bits);
}

bool Walker::walk(Tlb& tlb, const PageTable& table, VirtualAddress address, Time delay, Done done) {
  const std::uint64_t key = walk_key(table, address, most_bits_);
  const auto under_way = by_key_.find(key);
  const bool is_new = under_way == by_key_.end() || settings_.merging == WalkMerging::none;
  Walk& walk = walks_[is_new ? open(table, address, key, delay) : under_way->second];
  walk.waiters.push_back({&tlb, address, std::move(done)});
  // A journal follows one access alone.
  if (prefetcher_ && !witness_ && key != 0 && walk.waiters.size() == 1)
    prefetch_after(walk, tlb, delay);
  return is_new;
}

std::optional<Translation> Walker::walk_at_once(Tlb& tlb, const PageTable& table,
                                                VirtualAddress address) {
  ++page_walks_;
  table.note_walk(address);
  const auto page = table.look_up(address);
  if (page) tlb.insert(table.id(), address, {page->at_most(most_bits_, address)});
  return page;
}

void Walker::invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes) {
  cache_.invalidate(space, address, bytes);
  ranges_.invalidate(space, address, bytes);
  ++table_changes_;
}

std::size_t Walker::size() const { return std::min(waiting_.size(), walk_buffer_entries); }

unsigned Walker::reads(std::size_t place) {
  const Walk& walk = walks_[waiting_[place]];
  unsigned count = 0;
  for (std::optional position = cache_.start_of(*walk.table, walk.address, false); position;
       ++count) {
    position = walk.table->format().read(*position, walk.address).next;
  }
  return count;
}

Walker::WalkIndex Walker::open(const PageTable& table, VirtualAddress address, std::uint64_t key,
                               Time delay) {
  const WalkIndex index = by_key_[key] = walks_.take();
  Walk& walk = walks_[index];
  walk.table = &table;
  walk.address = address;
  walk.key = key;
  walk.prefetches_for = nullptr;
  events_.after(delay, [this, index] { arrive(index); });
  return index;
}

// A prefetch never faults, so pages that are not mapped are passed over.
void Walker::prefetch_after(const Walk& miss, Tlb& tlb, Time delay) {
  const PageTable& table = *miss.table;
  const std::uint64_t page_size = std::uint64_t{1} << page_bits_of(miss.key);
  guesses_.clear();
  prefetcher_->on_miss({table.id(), miss.address.page_start(page_size), page_size, events_.now()},
                       guesses_);
  for (const VirtualAddress address : guesses_) {
    if (!table.look_up(address) || tlb.peek(table.id(), address) != nullptr) continue;
    const std::uint64_t key = walk_key(table, address, most_bits_);
    if (!by_key_.contains(key)) walks_[open(table, address, key, delay)].prefetches_for = &tlb;
  }
}

void Walker::arrive(WalkIndex index) {
  Walk& walk = walks_[index];
  translating_.begin(walk.arrived = events_.now());
  if (const auto page = ranges_.find(walk.table->id(), walk.address)) {
    witness_.note({}, "hit in the range TLB, so no walk");
    deliver(index, page);
    return;
  }
  waiting_.push_back(index);
  start_walks();
}

void Walker::start_walks() {
  for (; idle_walkers_ > 0 && !waiting_.empty(); --idle_walkers_) {
    const auto chosen = waiting_.begin() + static_cast<std::ptrdiff_t>(scheduler_->choose(*this));
    const WalkIndex index = *chosen;
    waiting_.erase(chosen);
    Walk& walk = walks_[index];
    ++(walk.prefetches_for != nullptr ? prefetch_walks_ : page_walks_);
    walk.started = events_.now();
    walk.changes_before = table_changes_;
    walk.position = cache_.start_of(*walk.table, walk.address);
    read_entry(index);
  }
  all_taken_.set(!waiting_.empty(), events_.now());
}

void Walker::read_entry(WalkIndex index) {
  Walk& walk = walks_[index];
  ++entries_read_;
  walk.read_started = events_.now();
  walk.journal_mark = witness_.mark();
  fetch_entry_(walk.table->format().entry_address(walk.position, walk.address),
               [this, index] { use_entry(index); });
}

void Walker::use_entry(WalkIndex index) {
  Walk& walk = walks_[index];
  const TableFormat::Entry entry = PageTable::in_reach(walk.address)
                                       ? walk.table->format().read(walk.position, walk.address)
                                       : TableFormat::Entry{};
  if (witness_) note_read(walk, entry);
  if (entry.page && second_stage_) {
    events_.at(second_stage_(entry.page->apply(walk.address)),
               [this, index, page = entry.page] { finish(index, page); });
    return;
  }
  if (!entry.next) {
    finish(index, entry.page);
    return;
  }
  walk.position = *entry.next;
  if (walk.changes_before == table_changes_)
    cache_.remember(*walk.table, walk.address, walk.position);
  read_entry(index);
}

void Walker::note_read(const Walk& walk, const TableFormat::Entry& entry) const {
  const TableFormat& format = walk.table->format();
  const std::string source = witness_.take_back(walk.journal_mark);
  std::string found = "nothing is mapped";
  if (entry.next) found = fmt::format("go on at {:#x}", entry.next->node.value);
  if (entry.page) {
    found = fmt::format("a {}{} page at {:#x}", entry.page->writable ? "" : "read-only ",
                        format_bytes(entry.page->page_size()), entry.page->frame.value);
  }
  witness_.note(events_.now() - walk.read_started, "reads {} from {}: {}",
                format.describe(walk.position, walk.address), source, found);
}

void Walker::finish(WalkIndex index, std::optional<Translation> page) {
  const Walk& walk = walks_[index];
  busy_ += events_.now() - walk.started;
  // Hardware would start again after an invalidation, and find what is there now.
  if (walk.changes_before != table_changes_) page = walk.table->look_up(walk.address);
  std::vector<WalkIndex> neighbours;
  if (page) {
    if (settings_.merging == WalkMerging::line) neighbours = take_neighbours(walk, page->page_bits);
    ranges_.learn(*walk.table, walk.address);
  }
  ++idle_walkers_;
  start_walks();

  deliver(index, page);
  for (const WalkIndex each : neighbours)
    deliver(each, walks_[each].table->look_up(walks_[each].address));
}

std::vector<Walker::WalkIndex> Walker::take_neighbours(const Walk& walk, unsigned page_bits) {
  const std::uint64_t line_span = std::uint64_t{walk.table->format().pages_per_line(page_bits)}
                                  << page_bits;
  const auto end = waiting_.begin() + static_cast<std::ptrdiff_t>(size());
  const auto first = std::stable_partition(waiting_.begin(), end, [&](WalkIndex index) {
    const Walk& other = walks_[index];
    return other.table != walk.table || page_bits_of(other.key) != page_bits ||
           other.address.page_start(line_span) != walk.address.page_start(line_span);
  });
  std::vector<WalkIndex> neighbours(first, end);
  waiting_.erase(first, end);
  return neighbours;
}

void Walker::deliver(WalkIndex index, std::optional<Translation> page) {
  Walk& walk = walks_[index];
  const PageTable& table = *walk.table;
  translating_.end(events_.now());
  table.note_walk(walk.address);
  if (const auto own = by_key_.find(walk.key); own != by_key_.end() && own->second == index)
    by_key_.erase(own);
  if (page) {
    page = coalesce(table, walk.address, *page, settings_.coalesced_pages)
               .at_most(most_bits_, walk.address);
    if (walk.prefetches_for != nullptr)
      walk.prefetches_for->insert(table.id(), walk.address, {*page}, true);
    const Tlb* filled = nullptr;
    for (const Waiter& waiter : walk.waiters) {
      if (std::exchange(filled, waiter.tlb) != waiter.tlb)
        waiter.tlb->insert(table.id(), walk.address, {*page});
    }
  }

  const Translation reach = page.value_or(Translation{{}, base_page_bits});
  for (Waiter& waiter : walk.waiters) {
    if (reach.covers(walk.address, waiter.address) || !PageTable::in_reach(waiter.address)) {
      waiter.done(page);
    } else {  // the page that they shared was split meanwhile
      this->walk(*waiter.tlb, table, waiter.address, Time::zero(), std::move(waiter.done));
    }
  }
  walk.waiters.clear();
  walks_.give_back(index);
}

}  // namespace uvasim
