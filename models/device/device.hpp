#pragma once

#include <string>

#include "models/device/bus_interface.hpp"
#include "models/device/dma_engine.hpp"
#include "models/memory/memory_system.hpp"
#include "models/pcie/router.hpp"

namespace uvasim {

/// A GPU, an FPGA or an external device, as the bus and the driver see it. All of its memory lies
/// behind its BAR, and its own accesses use the same addresses.
class Device : public sc_core::sc_module {
 public:
  Device(const sc_core::sc_module_name& name, const Context& context,
         const DeviceSettings& settings, const Attachment& place,
         const MemorySystem::Parts& memory_parts)
      : sc_module(name),
        node_name(context.name()),
        common_settings(settings),
        attachment(place),
        memory("memory", context, place.bar, memory_parts),
        bus(context, settings, memory_parts.clock, place),
        inlets_(context.events(), static_cast<pcie::Router::Port>(place.links.size()), 1,
                [](pcie::Router::Port /*link*/, std::uint64_t /*address*/) { return 0; }) {
    inlets_.output(0).socket.bind(memory.bus.socket);
  }

  /// The engine for a `dma` step.
  virtual DmaEngine& traffic_engine(bool is_write) = 0;

  /// Its buffers lie in the host's memory.
  bool is_integrated() const { return memory.usable_size() == 0; }
  /// Requests that come over one of its links.
  virtual BusTarget& in(std::size_t link) {
    return inlets_.input(static_cast<pcie::Router::Port>(link));
  }

  const std::string node_name;
  const DeviceSettings common_settings;
  const Attachment attachment;
  MemorySystem memory;
  BusInterface bus;

 private:
  pcie::Router inlets_;
};

}  // namespace uvasim
