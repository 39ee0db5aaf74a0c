#include "sim/ptx/simt/direct_memory.hpp"

#include <algorithm>

#include "sim/base/fetch_early.hpp"

namespace uvasim::simt {
namespace {

constexpr std::uint64_t line_size = Outbox::line_bytes;

/// Calls `visit(first, end)` for the part of a range in each line.
template <class Visit>
void for_each_line_part(std::uint64_t first, std::uint64_t end, Visit visit) {
  while (first < end) {
    const std::uint64_t next = std::min(end, (first | (line_size - 1)) + 1);
    visit(first, next);
    first = next;
  }
}

template <class Act>
bool with_lane_bytes(unsigned bytes, Act act) {
  switch (bytes) {
    case 1: return act(std::integral_constant<std::size_t, 1>());
    case 2: return act(std::integral_constant<std::size_t, 2>());
    case 4: return act(std::integral_constant<std::size_t, 4>());
    case 8: return act(std::integral_constant<std::size_t, 8>());
    case 16: return act(std::integral_constant<std::size_t, 16>());
    default: return act(std::integral_constant<std::size_t, MemoryAccess::max_lane_bytes>());
  }
}

}  // namespace

void DirectMemory::begin(PageFinder& pages, bool alone) {
  pages_ = &pages;
  is_alone_ = alone;
  forget_pages();
  written_.reset();
}

void DirectMemory::forget_pages() {
  for (Entry* entry : filled_) entry->last = 0;
  filled_.clear();
}

void DirectMemory::clear_uses() {
  forget_pages();
  uses_.clear();
  dense_pages_.clear();
  dense_filter_ = {};
  requests.clear();
}

DirectMemory::Entry* DirectMemory::enter(std::uint64_t address, bool is_write) {
  const DirectPage page = pages_->find(address, is_write);
  if (page.bytes == nullptr) return nullptr;
  const std::uint64_t size = page.is_large ? DirectPage::large : DirectPage::small;
  const std::uint64_t start = address & ~(size - 1);
  const std::uint64_t last = start + size - 1;
  const std::size_t hash = spread(last, 4096);
  std::uint8_t flags = page.is_remote ? remote : 0;
  if (is_write ? log.has_stores : log.has_loads) flags |= logged;
  if (!is_write && written_[hash]) flags |= in_outbox;
  if (is_write && !is_alone_) {
    written_.set(hash);
    Entry& reading = entries_[0].place_of(address, page.is_large);
    if (reading.last == last) reading.flags |= in_outbox;
  }
  Entry& entry = entries_[is_write ? 1 : 0].place_of(address, page.is_large);
  if (entry.last == 0) filled_.push_back(&entry);
  entry = {last, reinterpret_cast<std::uintptr_t>(page.bytes) - start, 0, flags, page.is_large};
  uses_.push_back({address, is_write});
  return &entry;
}

void DirectMemory::locate_each(const Addresses& addresses, LaneMask lanes, bool is_write,
                               Places& places) {
  for (; lanes != 0; lanes &= lanes - 1) {
    const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
    const Entry* entry = find(addresses[lane], is_write);
    places.is_refused = entry == nullptr;
    if (entry == nullptr) return;
    fetch_early(places.at[lane] = entry->at(addresses[lane]));
    places.flags |= entry->flags;
    places.remote_lanes |= (entry->flags & LaneMask{remote}) << lane;
  }
}

bool DirectMemory::admit_span(Entry& entry, std::uint64_t first, std::uint64_t end) {
  bool is_stale = false;
  if ((entry.flags & in_outbox) != 0) {
    for_each_line_part(first, end, [&](std::uint64_t part, std::uint64_t /*its_end*/) {
      is_stale = is_stale || outbox.has_line(entry.at(part));
    });
  }
  if (is_stale || entry.flags == in_outbox) return !is_stale;
  if ((entry.flags & remote) != 0) work.remote_sectors += sectors_between(first, end);
  for_each_line_part(
      first - first % 32, (end + 31) / 32 * 32, [&](std::uint64_t part, std::uint64_t its_end) {
        note(entry, {part, static_cast<std::uint8_t>(its_end - part), AccessKind::load, true});
      });
  return true;
}

void DirectMemory::note_stored_span(Entry& entry, std::uint64_t first, std::uint64_t end) {
  if ((entry.flags & remote) != 0) work.remote_sectors += sectors_between(first, end);
  for_each_line_part(first, end, [&](std::uint64_t part, std::uint64_t its_end) {
    note(entry, {part, static_cast<std::uint8_t>(its_end - part), AccessKind::store});
  });
}

[[gnu::always_inline]] inline void DirectMemory::note(Entry& entry, Request request) {
  request.sm = log.sm;
  if ((entry.flags & logged) != 0) log.requests.push_back(request);
  if ((entry.flags & remote) != 0) requests.add(request, entry.latest);
}

void DirectMemory::note_lanes(const Addresses& addresses, LaneMask lanes, Request each) {
  const bool is_load = each.kind == AccessKind::load;
  for_each_request(addresses, lanes, each.bytes, is_load,
                   [&](std::uint64_t address, std::uint8_t bytes) {
                     note(*find(address, !is_load), {address, bytes, each.kind, each.is_cached});
                   });
}

void DirectMemory::note_elsewhere(const MemoryAccess& access) {
  const bool is_load = access.kind == AccessKind::load;
  (is_load                            ? work.load_sectors
   : access.kind == AccessKind::store ? work.store_sectors
                                      : work.atomic_sectors) +=
      count_sectors(access.addresses, access.lanes);
  if (!(is_load ? log.has_loads : log.has_stores)) return;
  for_each_request(
      access.addresses, access.lanes, access.lane_bytes, is_load,
      [&](std::uint64_t address, std::uint8_t bytes) {
        log.requests.push_back({address, bytes, access.kind, may_use_l1(access), log.sm});
      });
}

void DirectMemory::post_span(std::byte* to, const std::byte* data, std::size_t bytes) {
  const auto start = reinterpret_cast<std::uintptr_t>(to);
  for_each_line_part(start, start + bytes, [&](std::uint64_t part, std::uint64_t its_end) {
    outbox.add(to + (part - start), data + (part - start), its_end - part);
  });
}

void DirectMemory::finish_load(const Addresses& addresses, LaneMask lanes, const Places& places,
                               std::span<std::byte> first, bool is_cached) {
  if ((places.flags & in_outbox) != 0) {
    for_each_bit(lanes, [&](unsigned lane) {
      outbox.overlay(places.at[lane], first.data() + lane * first.size(), first.size());
    });
  }
  if (places.flags == in_outbox) return;
  note_lanes(addresses, lanes,
             {0, static_cast<std::uint8_t>(first.size()), AccessKind::load, is_cached});
}

bool DirectMemory::perform(MemoryAccess& access) {
  if (access.lanes == 0 || access.kind == AccessKind::prefetch) return true;
  if (access.keeps_bytes) return false;
  const bool is_plain = access.kind == AccessKind::load || access.kind == AccessKind::store;
  if ((!is_plain || access.ordering != Ordering::weak) && !admit_strong(access)) return false;
  return !is_plain || with_lane_bytes(access.lane_bytes, [&](auto bytes) {
    return access.kind == AccessKind::load
               ? load<bytes()>(access.addresses, access.lanes, access.data.data(),
                               may_use_l1(access))
               : store<bytes()>(access.addresses, access.lanes, access.data.data());
  });
}

// Those to other nodes must travel in payloads.
bool DirectMemory::admit_strong(MemoryAccess& access) {
  if (!is_alone_) return false;
  const Places places = locate(access.addresses, access.lanes, access.kind != AccessKind::load);
  if (places.is_refused || places.remote_lanes != 0) return false;
  if (access.kind == AccessKind::load || access.kind == AccessKind::store) return true;
  const bool compares = access.atomic.op == AtomicOp::compare_and_swap;
  for_each_bit(access.lanes, [&](unsigned lane) {
    apply(access.atomic, places.at[lane], access.data_of(lane),
          compares ? access.expected_of(lane) : nullptr);
  });
  note_elsewhere(access);
  return true;
}

}  // namespace uvasim::simt
