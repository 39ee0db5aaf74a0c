#pragma once

#include <cstddef>

#include "models/hardware/pcie/read_throttle.hpp"
#include "models/hardware/pcie/switch.hpp"

namespace uvasim::pcie {

struct RootComplexSettings {
  Time latency = 100ns;
  Bandwidth peer_read_bandwidth{1e12};

  void declare(SettingsDeclarer& declarer) {
    declarer.time("latency", latency, "What crossing the root complex adds to a request");
    declarer.bandwidth("peer_read_bandwidth", peer_read_bandwidth,
                       "At which it forwards one device's reads of another");
  }
};

/// Sends every request from below through the IOMMU, and then to the BAR at its address or else to
/// the host's memory.
class RootComplex : public sc_core::sc_module {
 public:
  RootComplex(const sc_core::sc_module_name& name, const Context& context, std::size_t children,
              const RootComplexSettings& settings = {})
      : sc_module(name),
        ports("ports", context.events(), children, true),
        decoder_(context.events(), 2, 2,
                 [this](Router::Port /*input*/, std::uint64_t address) {
                   return ports.bars.child_of(address) ? bar_output : memory_output;
                 }),
        peer_path_(context, settings.peer_read_bandwidth) {
    decoder_.output(bar_output).socket.bind(peer_path_.in.socket);
    peer_path_.out.socket.bind(ports.from_parent().socket);
  }

  BusInitiator& to_iommu() { return ports.to_parent(); }
  BusTarget& from_iommu() { return decoder_.input(0); }
  BusTarget& from_cpu() { return decoder_.input(1); }
  BusInitiator& to_memory() { return decoder_.output(memory_output); }

  Switch ports;

 private:
  static constexpr Router::Port memory_output = 0;
  static constexpr Router::Port bar_output = 1;

  Router decoder_;
  ReadThrottle peer_path_;
};

}  // namespace uvasim::pcie
