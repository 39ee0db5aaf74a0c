#include "models/hardware/expander/expander.hpp"

namespace uvasim {

void ExpanderSettings::declare(SettingsDeclarer& declarer) {
  declarer.group("link", link);
  declare_memory(declarer);
}

void ExpanderSettings::declare_memory(SettingsDeclarer& declarer) {
  declarer.frequency("clock", clock, "The length of this node's cycles");
  declarer.group("memory", memory);
  declarer.require(memory.size > 0, {"memory.size"}, "a memory node needs memory");
}

Expander::Expander(const sc_core::sc_module_name& name, const Context& context,
                   const ExpanderSettings& settings, PhysicalAddress base)
    : sc_module(name),
      node_name(context.name()),
      memory("memory", context, base, {.memory = settings.memory, .clock = settings.clock}),
      to_host("to_host", context.events()) {
  to_host.sideband.is_translated = true;
  memory.keep_coherent(*this);
}

}  // namespace uvasim
