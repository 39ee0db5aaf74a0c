#pragma once

#include <algorithm>
#include <deque>

#include "models/hardware/cpu/core.hpp"
#include "models/hardware/cpu/cpu_settings.hpp"
#include "models/hardware/memory/memory_system.hpp"
#include "models/hardware/pcie/bus_master.hpp"

namespace uvasim::cpu {

/// The host: a core for each thread, and the memory that they share with devices, from address
/// zero.
class Cpu : public sc_core::sc_module {
 public:
  Cpu(const sc_core::sc_module_name& name, const Context& context, const CpuSettings& cpu_settings,
      std::size_t threads = 1)
      : sc_module(name),
        node_name(context.name()),
        settings(cpu_settings),
        memory("memory", context, {},
               {.memory = settings.memory,
                .cache = settings.l3_cache,
                .cache_name = "l3_cache",
                .format = {line_bytes, line_bytes, line_bytes},
                .clock = settings.clock,
                .device_read = AccessType::read_once}),
        bus(context, 0, {}),
        context_(context) {
    while (cores.size() < std::max<std::size_t>(threads, 1)) add_core();
    bus.add_client();
    memory.set_snooper([this](PhysicalAddress address, std::uint32_t bytes) {
      for (Core& core : cores) core.caches().snoop(address, bytes);
    });
  }

  void add_core() {
    if (cores.size() % settings.l2_tlb_sharers == 0) {
      l2_tlbs_.emplace_back(context_ / "l2_tlb", settings.l2_tlb);
    }
    cores.emplace_back(context_, settings, Core::Shared{memory, l2_tlbs_.back(), busy_cores_});
  }

  const std::string node_name;
  const CpuSettings settings;
  MemorySystem memory;
  pcie::BusMaster bus;  // for messages to devices, with one client
  std::deque<Core> cores;

 private:
  Context context_;
  std::deque<Tlb> l2_tlbs_;
  unsigned busy_cores_ = 0;
};

}  // namespace uvasim::cpu
