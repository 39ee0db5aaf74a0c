#pragma once

#include <cstddef>

#include "models/hardware/pcie/peer_path.hpp"
#include "models/hardware/pcie/switch.hpp"

namespace uvasim::pcie {

struct RootComplexSettings {
  Time latency = 100ns;
  Bandwidth peer_read_bandwidth{1e12};
  std::uint32_t peer_payload = 4096;

  void declare(SettingsDeclarer& declarer) {
    declarer.time("latency", latency, "What crossing the root complex adds to a request");
    declarer.bandwidth("peer_read_bandwidth", peer_read_bandwidth,
                       "At which it forwards one device's reads of another");
    declarer.size("peer_payload", peer_payload, {64, 4096, true},
                  "Most data in a packet that it forwards from one device to another");
  }
};

/// Sends every request from below through the IOMMU, and then to the BAR at its address, to what
/// lies beside it, or else to the host's memory. Beside it lie other sockets, or its own memory.
class RootComplex : public sc_core::sc_module {
 public:
  struct Ports {
    std::size_t children = 0;
    Router::Port side_inputs = 0;
    Router::Port side_outputs = 0;
  };

  RootComplex(const sc_core::sc_module_name& name, const Context& context, Ports counts,
              const RootComplexSettings& settings)
      : sc_module(name),
        ports("ports", context.events(), counts.children, true),
        decoder_(context.events(), first_side + counts.side_inputs,
                 first_side + counts.side_outputs,
                 [this](Router::Port input, Payload& request) {
                   if (is_snoop(request)) return input == cpu_input ? bar_output : memory_output;
                   if (ports.bars.child_of(request.get_address())) return bar_output;
                   const auto side = beside.child_of(request.get_address());
                   return side ? static_cast<Router::Port>(first_side + *side) : memory_output;
                 }),
        peer_path_(context, settings.peer_read_bandwidth, settings.peer_payload) {
    decoder_.output(bar_output).bind(peer_path_.in);
    peer_path_.out.bind(ports.from_parent());
  }

  BusInitiator& to_iommu() { return ports.to_parent(); }
  BusTarget& from_iommu() { return decoder_.input(0); }
  BusTarget& from_cpu() { return decoder_.input(cpu_input); }
  BusInitiator& to_memory() { return decoder_.output(memory_output); }
  BusTarget& from_side(Router::Port side) { return decoder_.input(first_side + side); }
  BusInitiator& to_side(Router::Port side) { return decoder_.output(first_side + side); }

  Switch ports;
  BarMap beside;

 private:
  static constexpr Router::Port cpu_input = 1;
  static constexpr Router::Port memory_output = 0;
  static constexpr Router::Port bar_output = 1;
  static constexpr Router::Port first_side = 2;

  Router decoder_;
  PeerPath peer_path_;
};

}  // namespace uvasim::pcie
