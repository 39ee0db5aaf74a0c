#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include "models/hardware/device/bus_interface.hpp"
#include "models/hardware/memory/memory_system.hpp"
#include "sim/transport/memory_port.hpp"

namespace uvasim {

/// A device's way to any address for work that is not timed. Bytes move by DMI, and the hops hear
/// of the requests by an untimed b_transport, which stands for many like ones.
class DirectPort {
 public:
  /// For a module that is being built.
  DirectPort(EventQueue& events, MemorySystem& memory, BusInterface& bus);

  bool is_own(PhysicalAddress address) const { return own_.contains(address); }
  /// Whether it lies behind the device's own cache, which serves no untimed request.
  bool is_cached(PhysicalAddress address) const;

  MemoryPort::Granted find(PhysicalAddress address, bool is_write, bool will_fill = false);
  /// Has the host fetch bytes of another node, where a few pointers lead to all of them.
  void warm(PhysicalAddress address, std::size_t bytes);
  /// Within what one call of find() gives.
  void tell(PhysicalAddress address, std::uint32_t bytes, bool is_write, std::uint32_t repeats,
            Flow flow);
  /// Has its own last cache take these lines in.
  void hold(const TimedAccess& lines);
  /// By a payload, for what DMI must not move. False if a hop declines it.
  bool transfer(const pcie::BusRequest& request);

  /// Is told of the bus addresses whose pointers no longer hold.
  std::function<void(bool is_own, std::uint64_t first, std::uint64_t last)> on_withdrawn =
      [](auto...) {};

 private:
  MemoryPort& port_for(PhysicalAddress address);

  EventQueue& events_;
  BusInterface& bus_;
  Extent own_;
  unsigned unwarmed_ = 0;  // requests that are still to go without
  std::deque<MemoryPort>
      ports_;  // its own memory's; for each link, one without a PASID and one with
};

}  // namespace uvasim
