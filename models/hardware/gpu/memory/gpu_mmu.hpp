#pragma once

#include <map>
#include <optional>

#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/device/abilities.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "models/hardware/memory/memory_system.hpp"
#include "models/hardware/translation/walker.hpp"

namespace uvasim::gpu {

/// The L2 TLB and the walkers, which the SMs and the copy engines share.
class GpuMmu final : public sc_core::sc_module, public EngineMmu {
 public:
  struct Miss {
    const PageTable* table = nullptr;
    VirtualAddress address;
    bool is_write = false;
    bool is_look_up = true;  // false if it follows one that has been counted
  };

  GpuMmu(const sc_core::sc_module_name& name, const Context& gpu, const GpuSettings& settings,
         MemorySystem& memory);

  void set_fault_handler(FaultHandler& handler) { handler_ = &handler; }

  /// An SM's own, or one that it shares with its neighbours.
  Tlb& l1_tlb_of(unsigned sm);

  /// Nothing on a miss: then walk().
  std::optional<Translation> look_up(const PageTable& table, VirtualAddress address, bool is_write);
  /// For a miss that happens `delay` from now. `done` gets nothing only after a fatal fault.
  void walk(const Miss& miss, Time delay, Walker::Done done);
  void invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes) {
    for (auto& entry : l1_tlbs_) entry.second.invalidate(space, address, bytes);
    tlb_.invalidate(space, address, bytes);
    walker_.invalidate(space, address, bytes);
  }
  /// For work that is not timed: through both TLBs and a walk, and nothing if it is not mapped.
  std::optional<Translation> translate_for_sm(unsigned sm, const PageTable& table,
                                              VirtualAddress address, bool is_write,
                                              HitCounters& l1_counters);
  /// For what that has not found.
  void raise_fault(Miss miss, const Walker::Done& done);

  void count_remote_accesses(const PageTable& table, VirtualAddress address,
                             std::uint32_t count = 1) {
    if (handler_ != nullptr) handler_->count_remote_accesses(table, address, count);
  }
  bool counts_accesses(const PageTable& table, VirtualAddress address) const {
    return handler_ != nullptr && handler_->counts_accesses(table, address);
  }

  Task<PhysicalAddress> translate(const PageTable& table, VirtualAddress address,
                                  bool is_write) override;
  std::optional<Translation> translate_at_once(const PageTable& table, VirtualAddress address,
                                               bool is_write) override;
  TranslationUses& uses() override { return uses_; }

 private:
  void replay(const Miss& miss, const Walker::Done& done);
  void note_fault(Time since, std::size_t mark) const;

  Context context_;
  const GpuSettings& settings_;
  std::map<unsigned, Tlb> l1_tlbs_;
  Time latency_;
  MemoryPort tables_;
  Tlb tlb_;
  Walker walker_;
  TranslationUses uses_;
  FaultHandler* handler_ = nullptr;
  HitCounters counters_;
  Counter page_faults_ = 0;
  Users engines_{engine_flows};
  WaitClock engine_faults_;
  // Engines' pieces that wait for one fault, by their page and whether they write.
  std::map<std::pair<std::uint64_t, bool>, std::vector<Walker::Done>> faulting_pieces_;
};

}  // namespace uvasim::gpu
