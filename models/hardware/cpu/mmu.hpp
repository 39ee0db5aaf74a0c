#pragma once

#include <optional>

#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/cpu/cpu_settings.hpp"
#include "models/hardware/translation/tlb_notes.hpp"
#include "models/hardware/translation/walker.hpp"
#include "sim/transport/task.hpp"

namespace uvasim::cpu {

/// A core's two TLBs, of which it may share the second, and its page walker.
class Mmu {
 public:
  struct Hit {
    PhysicalAddress address;
    Time latency;
  };

  Mmu(const Context& cpu, const CpuSettings& settings, Tlb& l2, Walker::ReadEntry read_entry)
      : l1_(cpu / "l1_tlb", settings.l1_tlb),
        l2_(l2),
        l1_latency_(settings.l1_tlb.latency.time(settings.clock)),
        l2_latency_(l1_latency_ + settings.l2_tlb.latency.time(settings.clock)),
        walker_(cpu, settings.walker, std::move(read_entry)),
        l1_witness_(cpu / "l1_tlb"),
        l2_witness_(cpu / "l2_tlb") {
    l1_counters_.add_to(cpu / "l1_tlb");
    l2_counters_.add_to(cpu / "l2_tlb");
  }

  /// Nothing if both TLBs miss: then walk().
  std::optional<Hit> look_up(const PageTable& table, VirtualAddress address, bool is_write) {
    const Translation* page = allowed(l1_.find(table.id(), address), is_write);
    note_look_up(l1_witness_, l1_latency_, address, page);
    if (page != nullptr) {
      ++l1_counters_.hits;
      return Hit{page->apply(address), l1_latency_};
    }
    ++l1_counters_.misses;
    page = allowed(l2_.find(table.id(), address), is_write);
    note_look_up(l2_witness_, l2_latency_ - l1_latency_, address, page);
    if (page != nullptr) {
      ++l2_counters_.hits;
      l1_.insert(table.id(), address, {*page});
      return Hit{page->apply(address), l2_latency_};
    }
    ++l2_counters_.misses;
    return std::nullopt;
  }

  /// Nothing if the address is not mapped for the access.
  Task<std::optional<PhysicalAddress>> walk(const PageTable& table, VirtualAddress address,
                                            bool is_write) {
    const auto page = co_await answer<std::optional<Translation>>([&](Walker::Done done) {
      walker_.walk(l2_, table, address, l2_latency_, std::move(done));
    });
    if (!page || (is_write && !page->writable)) co_return std::nullopt;
    l1_.insert(table.id(), address, {*page});
    co_return page->apply(address);
  }

  void invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes) {
    l1_.invalidate(space, address, bytes);
    l2_.invalidate(space, address, bytes);
    walker_.invalidate(space, address, bytes);
  }

 private:
  static const Translation* allowed(const Tlb::Entry* entry, bool is_write) {
    return entry != nullptr && (entry->translation.writable || !is_write) ? &entry->translation
                                                                          : nullptr;
  }

  Tlb l1_;
  Tlb& l2_;
  Time l1_latency_;
  Time l2_latency_;
  Walker walker_;
  Witness l1_witness_;
  Witness l2_witness_;
  HitCounters l1_counters_;
  HitCounters l2_counters_;
};

}  // namespace uvasim::cpu
