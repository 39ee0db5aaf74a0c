#include "models/hardware/device/device.hpp"

namespace uvasim {

Device::Device(const sc_core::sc_module_name& name, const Context& context,
               const DeviceSettings& settings, const Attachment& place,
               const MemorySystem::Parts& memory_parts)
    : sc_module(name),
      node_name(context.name()),
      common_settings(settings),
      attachment(place),
      memory("memory", context, place.bar, memory_parts),
      bus("bus", context, settings, memory_parts.clock, attachment),
      flag_port(context.events(), memory, bus),
      direct(context.events(), memory, bus),
      recent(direct, memory_parts.cache ? memory_parts.cache->size : 0),
      events_(context.events()),
      memory_bandwidth_(memory_parts.memory.bandwidth),
      inlets_(events_, static_cast<pcie::Router::Port>(place.links.size()), 2,
              [](pcie::Router::Port /*link*/, Payload& request) -> pcie::Router::Port {
                return sideband_of(request).message == Message::none ? 0 : 1;
              }),
      messages_("messages", events_, [this](Payload& payload) { take_message(payload); }) {
  inlets_.output(0).bind(memory.bus);
  inlets_.output(1).bind(messages_);
  if (bus.cache() != nullptr)
    messages_.on_blocking_call = std::bind_front(&DeviceCache::snoop, bus.cache());
  context.add_statistic("memory.zeroed_bytes", zeroed_bytes_,
                        "Cleared for fresh buffers and pages");
}

void Device::take_message(Payload& payload) {
  messages_.accept();
  if (sideband_of(payload).message == Message::doorbell) on_doorbell(payload);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  events_.soon([this, &payload] { messages_.respond(payload); });
}

}  // namespace uvasim
