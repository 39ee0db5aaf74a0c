#include "models/hardware/gpu/memory/sm_tlb.hpp"

#include <bit>
#include <utility>

namespace uvasim::gpu {

SmTlb::SmTlb(SharedParts& shared, Desk* const& desk, unsigned sm, OnWalked on_walked,
             Foresee foresee)
    : shared_(shared),
      desk_(desk),
      tlb_(shared.mmu.l1_tlb_of(sm)),
      latency_(shared.cycles(shared.settings.l1_tlb.latency)),
      l2_latency_(shared.cycles(shared.settings.l2_tlb.latency)),
      on_walked_(std::move(on_walked)),
      foresee_(std::move(foresee)) {}

// L2's answer would fall within the window that is being run, so it is entered at once, with the
// cycle from which it may be used.
std::optional<SmTlb::Hit> SmTlb::ask_l2(const PageTable& table, VirtualAddress address,
                                        bool is_write, Cycle cycle) {
  const auto page = shared_.mmu.look_up(table, address, is_write);
  if (!page) return std::nullopt;
  ++counters().misses;
  tlb_.insert(table.id(), address, {*page, cycle + l2_latency_});
  return Hit{page->apply(address), cycle + l2_latency_ + latency_};
}

void SmTlb::note(VirtualAddress address, const Tlb::Entry* entry) const {
  tlb_.note(shared_.settings.l1_tlb.latency.time(shared_.settings.clock), address, entry);
}

SmTlb::Miss* SmTlb::miss_for(const PageTable& table, VirtualAddress address) {
  for (std::uint64_t sizes = page_sizes_missed_; sizes != 0; sizes &= sizes - 1) {
    const auto page_bits = static_cast<unsigned>(std::countr_zero(sizes));
    const auto miss =
        misses_.find(PageTable::in_reach(address) ? page_key(table.id(), address, page_bits) : 0);
    if (miss != misses_.end()) return &miss->second;
  }
  return nullptr;
}

void SmTlb::park(const PageTable& table, const ParkedLine& line) {
  if (Miss* miss = miss_for(table, line.part.line)) {
    miss->lines.push_back(line);
    ++counters().merged;
    return;
  }
  const std::uint64_t key = Walker::walk_key(table, line.part.line);
  misses_[key] = {&table, {line}};
  page_sizes_missed_ |= std::uint64_t{1} << key % base_page_size;
  ++counters().misses;
  const Time delay = shared_.clock.time_of(line.since + latency_) - shared_.context.events().now();
  shared_.mmu.walk({&table, line.part.line, line.is_write}, delay,
                   [this, key](std::optional<Translation> page) { finish_walk(key, page); });
}

void SmTlb::finish_walk(std::uint64_t key, std::optional<Translation> page) {
  const Miss miss = std::move(misses_.extract(key).mapped());
  if (misses_.empty()) page_sizes_missed_ = 0;
  const Cycle now = shared_.now();
  const VirtualAddress walked = miss.lines.front().part.line;
  if (page) tlb_.insert(miss.table->id(), walked, {*page, now});

  // The page that they shared may have been split meanwhile.
  const Translation reach = page.value_or(Translation{{}, base_page_bits});
  for (const ParkedLine& line : miss.lines) {
    if (page) foresee_(line, page->apply(line.part.line));
  }
  bool parks_again = false;  // from the first write to a page that was brought only for reading
  for (const ParkedLine& line : miss.lines) {
    parks_again = parks_again || (page && line.is_write && !page->writable);
    if (parks_again || (key != 0 && !reach.covers(walked, line.part.line))) {
      park(*miss.table, line);
    } else if (page) {
      on_walked_(line, Hit{page->apply(line.part.line), std::max(now, line.since + l2_latency_)});
    } else {
      on_walked_(line, std::nullopt);
    }
  }
  shared_.wake();
}

}  // namespace uvasim::gpu
