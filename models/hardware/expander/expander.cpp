#include "models/hardware/expander/expander.hpp"

#include <utility>

namespace uvasim {

void ExpanderSettings::declare(SettingsDeclarer& declarer) {
  declarer.group("link", link);
  declarer.frequency("clock", clock, "The length of this node's cycles");
  declarer.group("memory", memory);
  declarer.require(memory.size > 0, {"memory.size"}, "a memory node needs memory");
}

Expander::Expander(const sc_core::sc_module_name& name, const Context& context,
                   const ExpanderSettings& settings, PhysicalAddress base)
    : sc_module(name),
      node_name(context.name()),
      memory("memory", context, base,
             {.memory = settings.memory, .clock = settings.clock, .device_read = AccessType::read}),
      requests("requests", context.events(), {}) {}

void Expander::join(MemorySystem& host, pcie::LinePath path) {
  path_ = std::move(path);
  host.add_far_memory(*this);
  memory.users.note_for_good(Flow::cpu);
  for (pcie::Link* link : path_.links) {
    link->upstream.users.note_for_good(Flow::cpu);
    link->downstream.users.note_for_good(Flow::cpu);
  }
  memory.set_snooper(
      [&host](PhysicalAddress address, std::uint32_t length) { host.snoop(address, length); });
}

Time Expander::serve(const TimedAccess& access, Time time) {
  if (access.type == AccessType::write)
    return memory.time_of(access, path_.down(access.bytes, time));
  return path_.up(access.bytes, memory.time_of(access, path_.down(0, time)));
}

}  // namespace uvasim
