#pragma once

#include <algorithm>
#include <deque>

#include "models/hardware/cpu/cache_agent.hpp"
#include "models/hardware/cpu/core.hpp"
#include "models/hardware/cpu/cpu_settings.hpp"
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
        caches("caches", context, settings),
        mmu("mmu", context, settings),
        bus("bus", context, 0, {}),
        commands("commands", context.events()),
        table_reads(memory.add_port()),
        context_(context),
        to_mmu_("to_mmu", context.events()),
        to_memory_nodes_("to_memory_nodes", context.events()) {
    to_mmu_.out.bind(mmu.misses);
    mmu.tables.out.bind(caches.walks);
    caches.memory.out.bind(memory.add_port());
    for (BusInitiator* client : {&commands.out, &caches.snoops.out, &to_memory_nodes_.out})
      client->bind(bus.add_client());
    to_memory_nodes_.sideband.flow = Flow::cpu;
    memory.reach_beyond(to_memory_nodes_);
    memory.keep_coherent(caches);
    while (cores.size() < std::max<std::size_t>(threads, 1)) add_core();
  }

  /// Also while the machine runs, since a core is no module.
  void add_core() {
    const auto number = static_cast<RequesterId>(cores.size());
    PrivateCaches& own = caches.add_core();
    cores.emplace_back(context_, settings,
                       Core::Parts{number, mmu.add_core(), own, to_mmu_, caches.memory, busy_cores_,
                                   memory.extent()});
  }

  const std::string node_name;
  const CpuSettings settings;
  MemorySystem memory;
  CacheAgent caches;
  Mmu mmu;
  pcie::BusMaster bus;
  pcie::Requester commands;  // the driver's, to devices
  BusTarget& table_reads;    // the IOMMU's
  std::deque<Core> cores;

 private:
  Context context_;
  pcie::Requester to_mmu_;
  MemoryPort to_memory_nodes_;
  unsigned busy_cores_ = 0;
};

}  // namespace uvasim::cpu
