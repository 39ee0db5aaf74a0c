#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "models/hardware/gpu/memory/access_table.hpp"
#include "models/hardware/gpu/memory/shared_parts.hpp"

namespace uvasim::gpu {

/// An SM's L1 TLB, and the lines that are parked until a walk or a fault ends.
class SmTlb {
 public:
  using Hit = TranslatedLine;
  struct ParkedLine {
    AccessIndex access = 0;
    LineAccess part;
    Cycle since = 0;
    bool is_write = false;
  };
  /// Called for each parked line in order, with nothing if its page is not mapped.
  using OnWalked = std::function<void(const ParkedLine&, std::optional<Hit>)>;

  /// Called for all of them before that, for the host to fetch what they will need.
  using Foresee = std::function<void(const ParkedLine&, PhysicalAddress)>;

  SmTlb(SharedParts& shared, Desk* const& desk, unsigned sm, OnWalked on_walked, Foresee foresee);

  /// Nothing if both levels miss: then park().
  std::optional<Hit> look_up(const PageTable& table, VirtualAddress address, bool is_write,
                             Cycle cycle) {
    // Nothing may overtake a parked line, though its page may have been mapped meanwhile.
    if (!misses_.empty() && miss_for(table, address) != nullptr) return std::nullopt;
    const Tlb::Entry* entry = tlb_.find(table.id(), address, is_write);
    if (tlb_.witness) [[unlikely]]
      note(address, entry);
    if (entry == nullptr) return ask_l2(table, address, is_write, cycle);
    ++(entry->usable_from > cycle ? counters().merged : counters().hits);
    return Hit{entry->translation.apply(address), std::max(cycle, entry->usable_from) + latency_};
  }
  /// Where look_up() would find the address without asking anyone.
  std::optional<PhysicalAddress> peek(const PageTable& table, VirtualAddress address,
                                      bool is_write) const {
    const Tlb::Entry* entry = misses_.empty() ? tlb_.peek(table.id(), address) : nullptr;
    if (entry == nullptr || (is_write && !entry->translation.writable)) return std::nullopt;
    return entry->translation.apply(address);
  }
  void park(const PageTable& table, const ParkedLine& line);

 private:
  struct Miss {
    const PageTable* table = nullptr;
    std::vector<ParkedLine> lines;
  };

  HitCounters& counters() { return desk_->counters.l1_tlb; }
  Miss* miss_for(const PageTable& table, VirtualAddress address);
  std::optional<Hit> ask_l2(const PageTable& table, VirtualAddress address, bool is_write,
                            Cycle cycle);
  void note(VirtualAddress address, const Tlb::Entry* entry) const;
  void finish_walk(std::uint64_t key, std::optional<Translation> page);

  SharedParts& shared_;
  Desk* const& desk_;
  Tlb& tlb_;
  Cycle latency_;
  Cycle l2_latency_;
  OnWalked on_walked_;
  Foresee foresee_;
  std::unordered_map<std::uint64_t, Miss> misses_;  // by the key of their walk
  std::uint64_t page_sizes_missed_ = 0;             // a bit for each
};

}  // namespace uvasim::gpu
