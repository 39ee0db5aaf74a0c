#pragma once

#include <deque>
#include <vector>

#include "models/hardware/cpu/private_caches.hpp"
#include "models/hardware/memory/memory_system.hpp"

namespace uvasim::cpu {

/// The cores' own caches, and what keeps them and devices' caches coherent with the host's memory.
class CacheAgent : public sc_core::sc_module, public Coherence {
 public:
  CacheAgent(const sc_core::sc_module_name& name, const Context& cpu, const CpuSettings& settings)
      : sc_module(name),
        walks("walks", cpu.events(), {}),
        memory("memory", cpu.events()),
        snoops("snoops", cpu.events()),
        context_(cpu),
        settings_(settings) {
    memory.sideband.flow = snoops.sideband.flow = Flow::cpu;
    walks.on_blocking_call = [this](Payload& payload, sc_core::sc_time& delay) {
      const Time now = context_.events().now();
      PrivateCaches& own = cores_[sideband_of(payload).requester];
      delay = to_systemc(
          own.access({payload.get_address()}, AccessType::read, now + from_systemc(delay)).done -
          now);
      payload.set_response_status(tlm::TLM_OK_RESPONSE);
    };
  }

  PrivateCaches& add_core() { return cores_.emplace_back(context_, settings_, memory); }

  BusTarget walks;  // the MMU's reads of tables
  MemoryPort memory;
  MemoryPort snoops;
  std::vector<RequesterId> devices;  // that have a cache

 private:
  void drop(const TimedAccess& access) override {
    for (PrivateCaches& core : cores_) core.snoop(access.address, access.bytes);
  }

  // A cache declines a snoop for a line that it lacks, which thus costs nothing, as behind a
  // filter.
  Time recall(const TimedAccess& access, const Sideband& asker, Time time) override {
    for (const RequesterId device : devices) {
      if (asker.is_for_cache && asker.requester == device) continue;
      snoops.sideband.snooped = device;
      const Time start = time;
      for (PhysicalAddress line = access.address.page_start(line_bytes);
           line < access.address + access.bytes; line = line + line_bytes)
        time = std::max(time, snoops.snoop({line, line_bytes, access.type}, start));
    }
    return time;
  }

  Context context_;
  const CpuSettings& settings_;
  std::deque<PrivateCaches> cores_;
};

}  // namespace uvasim::cpu
