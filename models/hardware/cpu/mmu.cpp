#include "models/hardware/cpu/mmu.hpp"

#include <cstring>

namespace uvasim::cpu {

CoreTlbs::CoreTlbs(const Context& cpu, const CpuSettings& settings, Tlb& l2,
                   Walker::ReadEntry read_entry)
    : l1_(cpu / "l1_tlb", settings.l1_tlb),
      l2_(l2),
      l1_latency_(settings.l1_tlb.latency.time(settings.clock)),
      l2_latency_(l1_latency_ + settings.l2_tlb.latency.time(settings.clock)),
      walker_(cpu, settings.walker, std::move(read_entry)) {
  l1_counters_.add_to(cpu / "l1_tlb");
  l2_counters_.add_to(cpu / "l2_tlb");
}

Mmu::Mmu(const sc_core::sc_module_name& name, const Context& cpu, const CpuSettings& settings)
    : sc_module(name),
      misses("misses", cpu.events(), [this](Payload& payload) { walk(payload); }),
      tables("tables", cpu.events()),
      context_(cpu),
      settings_(settings) {}

CoreTlbs& Mmu::add_core() {
  if (cores_.size() % settings_.l2_tlb_sharers == 0)
    l2_tlbs_.emplace_back(context_ / "l2_tlb", settings_.l2_tlb);
  return cores_.emplace_back(
      context_, settings_, l2_tlbs_.back(),
      [this, core = static_cast<RequesterId>(cores_.size())](PhysicalAddress entry) {
        tables.sideband.requester = core;
        return tables.time_of({entry, PageTable::entry_bytes}, context_.events().now());
      });
}

void Mmu::invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes) {
  for (Tlb& l2 : l2_tlbs_) l2.invalidate(space, address, bytes);
  for (CoreTlbs& core : cores_) {
    core.l1_.invalidate(space, address, bytes);
    core.walker_.invalidate(space, address, bytes);
  }
}

void Mmu::walk(Payload& payload) {
  misses.accept();
  CoreTlbs& core = cores_[sideband_of(payload).requester];
  core.walker_.walk(core.l2_, *core.table, {payload.get_address()}, core.l2_latency_,
                    [this, &payload](std::optional<Translation> page) {
                      CoreTlbs& asker = cores_[sideband_of(payload).requester];
                      if (page)
                        asker.l1_.insert(asker.table->id(), {payload.get_address()}, {*page});
                      const std::uint64_t answer = page ? encode_page(*page) : 0;
                      std::memcpy(payload.get_data_ptr(), &answer, sizeof answer);
                      payload.set_response_status(tlm::TLM_OK_RESPONSE);
                      misses.respond(payload);
                    });
}

}  // namespace uvasim::cpu
