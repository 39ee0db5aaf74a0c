#pragma once

#include <string>

#include "models/hardware/device/abilities.hpp"
#include "models/hardware/device/bus_interface.hpp"
#include "models/hardware/device/direct_port.hpp"
#include "models/hardware/device/dma_engine.hpp"
#include "models/hardware/device/recent_uses.hpp"
#include "models/hardware/memory/memory_system.hpp"
#include "models/hardware/pcie/router.hpp"

namespace uvasim {

enum class CopyDirection : std::uint8_t { inward, outward, within };

/// A GPU, an FPGA or an external device, as the bus and the driver see it. All of its memory lies
/// behind its BAR, and its own accesses use the same addresses.
class Device : public sc_core::sc_module {
 public:
  Device(const sc_core::sc_module_name& name, const Context& context,
         const DeviceSettings& settings, const Attachment& place,
         const MemorySystem::Parts& memory_parts);

  /// Each is null if it lacks that.
  virtual Paging* paging() { return nullptr; }
  virtual Kernels* kernels() { return nullptr; }
  virtual DescriptorLists* descriptor_lists() { return nullptr; }
  virtual Registers* registers() { return nullptr; }

  virtual DmaEngine& copy_engine(CopyDirection direction) = 0;
  /// The engine for a `dma` step in a stream, which is known by any number.
  virtual DmaEngine& traffic_engine(bool is_write, std::uint64_t /*stream*/) {
    return copy_engine(is_write ? CopyDirection::outward : CopyDirection::inward);
  }

  /// Of its own memory. Gives the time that it takes.
  Time clear(std::uint64_t bytes) {
    zeroed_bytes_ += bytes;
    return memory_bandwidth_.time_of(static_cast<double>(bytes));
  }

  /// Its buffers lie in the host's memory.
  bool is_integrated() const { return memory.usable_size == 0; }
  /// Requests that come over one of its links.
  virtual BusTarget& in(std::size_t link) {
    return inlets_.input(static_cast<pcie::Router::Port>(link));
  }

  /// For a progress line; may be empty.
  virtual std::string describe_progress() const { return ""; }

  const std::string node_name;
  const DeviceSettings common_settings;
  const Attachment attachment;
  MemorySystem memory;
  BusInterface bus;
  DmaPort flag_port;  // for its signals and polls
  DirectPort direct;
  RecentUses recent;

 private:
  virtual void on_doorbell(Payload& /*payload*/) {}
  void take_message(Payload& payload);

  EventQueue& events_;
  Bandwidth memory_bandwidth_;
  pcie::Router inlets_;
  BusTarget messages_;
  Counter zeroed_bytes_ = 0;
};

}  // namespace uvasim
