#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "models/hardware/pcie/bus_master.hpp"
#include "models/hardware/pcie/link.hpp"
#include "sim/transport/memory_port.hpp"
#include "tests/models/lab.hpp"

namespace uvasim::testing {

/// Answers every request at once, and holds no data.
struct Sink : sc_core::sc_module {
  Sink(const sc_core::sc_module_name& name, EventQueue& events)
      : sc_module(name), in("in", events, [this, &events](Payload& payload) {
          in.accept();
          addresses.push_back(payload.get_address());
          payload.set_response_status(tlm::TLM_OK_RESPONSE);
          events.soon([this, &payload] { in.respond(payload); });
        }) {}

  BusTarget in;
  std::vector<std::uint64_t> addresses;
};

/// A device that sends what it is told to, as fast as it can.
class Source : public sc_core::sc_module {
 public:
  Source(const sc_core::sc_module_name& name, const Context& context,
         const pcie::LinkSettings& link, RequesterId id = 0)
      : sc_module(name),
        bus("bus", context, id, link),
        reader("reader", context.events()),
        writer("writer", context.events()),
        events_(context.events()) {
    reader.out.bind(bus.add_client());
    writer.out.bind(bus.add_client());
  }

  /// Reads and writes each keep their own order.
  void transfer(bool is_write, std::uint64_t address, std::uint64_t bytes,
                std::uint64_t count = 1) {
    const std::uint64_t burst = bus.burst_bytes(is_write);
    while (count-- > 0) {
      for (std::uint64_t offset = 0; offset < bytes; offset += burst) {
        const std::span data(data_.data(), std::min(burst, bytes - offset));
        (is_write ? writer : reader)
            .submit({is_write, {address + offset}, data},
                    [this](pcie::BusStatus) { ends.push_back(events_.now()); });
      }
    }
  }

  pcie::BusMaster bus;
  pcie::Requester reader;
  pcie::Requester writer;
  std::vector<Time> ends;  // of each burst

 private:
  EventQueue& events_;
  std::vector<std::byte> data_ = std::vector<std::byte>(pcie::request_boundary);
};

struct PortOwner : sc_core::sc_module {
  PortOwner(const sc_core::sc_module_name& name, EventQueue& events)
      : sc_module(name), port("port", events) {}
  MemoryPort port;
};

/// A bus master that sends nothing, for a socket that has to be bound.
struct Silence : Source {
  Silence(const sc_core::sc_module_name& name, Environment& environment, BusTarget& target)
      : Source(name, {environment, "silence"}, {}) {
    bus.out.socket.bind(target.socket);
  }
};

/// A device, its link and a host that takes no time.
struct LinkRig {
  explicit LinkRig(const pcie::LinkSettings& settings, Fidelity fidelity = Fidelity::fast)
      : environment({.fidelity = fidelity}),
        link("link", {environment, "link"}, settings, Time::zero(), Time::zero()),
        device("device", {environment, "device"}, settings) {
    device.bus.out.socket.bind(link.upstream.in.socket);
    link.upstream.out.socket.bind(host.in.socket);
    link.downstream.out.socket.bind(bar.in.socket);
  }

  /// Returns when the last transfer ended, in nanoseconds.
  double run() {
    environment.run();
    return to_nanoseconds(device.ends.back());
  }

  testing::Lab environment;
  pcie::Link link;
  Source device;
  Sink host{"host", environment.events};
  Sink bar{"bar", environment.events};
  Silence from_host{"from_host", environment, link.downstream.in};
};

}  // namespace uvasim::testing
