#pragma once

#include <deque>
#include <optional>

#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/cpu/cpu_settings.hpp"
#include "models/hardware/translation/walker.hpp"
#include "sim/transport/memory_port.hpp"

namespace uvasim::cpu {

/// A core's two TLBs, of which it may share the second, and its page walker.
class CoreTlbs {
 public:
  struct Hit {
    PhysicalAddress address;
    Time latency;
  };

  CoreTlbs(const Context& cpu, const CpuSettings& settings, Tlb& l2, Walker::ReadEntry read_entry);

  /// Nothing if both TLBs miss: then ask the MMU.
  std::optional<Hit> look_up(VirtualAddress address, bool is_write) {
    const Tlb::Entry* entry = l1_.find(table->id(), address, is_write);
    l1_.note(l1_latency_, address, entry);
    if (entry != nullptr) {
      ++l1_counters_.hits;
      return Hit{entry->translation.apply(address), l1_latency_};
    }
    ++l1_counters_.misses;
    entry = l2_.find(table->id(), address, is_write);
    l2_.note(l2_latency_ - l1_latency_, address, entry);
    if (entry != nullptr) {
      ++l2_counters_.hits;
      l1_.insert(table->id(), address, {entry->translation});
      return Hit{entry->translation.apply(address), l2_latency_};
    }
    ++l2_counters_.misses;
    return std::nullopt;
  }

  const PageTable* table = nullptr;  // of the process that runs

 private:
  friend class Mmu;

  Tlb l1_;
  Tlb& l2_;
  Time l1_latency_;
  Time l2_latency_;
  Walker walker_;
  HitCounters l1_counters_;
  HitCounters l2_counters_;
};

/// The cores' TLBs and walkers. A core looks into its TLBs itself, and sends a miss as a
/// translation request with its own number.
class Mmu : public sc_core::sc_module {
 public:
  Mmu(const sc_core::sc_module_name& name, const Context& cpu, const CpuSettings& settings);

  CoreTlbs& add_core();
  void invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes);

  BusTarget misses;
  MemoryPort tables;  // to the asking core's caches

 private:
  void walk(Payload& payload);

  Context context_;
  const CpuSettings& settings_;
  std::deque<Tlb> l2_tlbs_;
  std::deque<CoreTlbs> cores_;
};

}  // namespace uvasim::cpu
