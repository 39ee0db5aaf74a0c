#pragma once

#include <string>

#include "models/hardware/memory/memory_system.hpp"
#include "models/hardware/pcie/link_settings.hpp"

namespace uvasim {

struct ExpanderSettings {
  pcie::LinkSettings link;
  Frequency clock{1e9};
  MemorySettings memory{.size = 64 * GiB, .bandwidth = {38.4e9}, .channels = 2};

  void declare(SettingsDeclarer& declarer);
  void declare_memory(SettingsDeclarer& declarer);
};

/// A node that is only memory, in the manner of CXL.mem. The CPU caches its lines, and devices
/// reach it by DMA as they reach a BAR.
class Expander : public sc_core::sc_module, private Coherence {
 public:
  Expander(const sc_core::sc_module_name& name, const Context& context,
           const ExpanderSettings& settings, PhysicalAddress base);

  const std::string node_name;
  MemorySystem memory;
  MemoryPort to_host;

 private:
  void drop(const TimedAccess& access) override { to_host.snoop_at_once(access); }
};

}  // namespace uvasim
