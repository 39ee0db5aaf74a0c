#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>

#include "models/hardware/pcie/fair_turns.hpp"
#include "sim/transport/bus_socket.hpp"

namespace uvasim::pcie {

/// Passes requests to the output that their address selects, and responses back the way they
/// came. Inputs that want one output take turns; each waits behind its own first request.
class Router {
 public:
  using Port = std::uint16_t;
  using Route = std::function<Port(Port input, Payload& request)>;

  Router(EventQueue& events, Port inputs, Port outputs, Route route);

  BusTarget& input(Port port) { return inputs_[port]; }
  BusInitiator& output(Port port) { return *outputs_[port]; }

 private:
  void take_request(Port input, Payload& payload);
  void forward(Port output);
  void take_response(Payload& payload);

  Route route_;
  std::deque<BusTarget> inputs_;
  std::vector<std::unique_ptr<BusInitiator>> outputs_;  // indexing a deque is slower
  std::vector<std::vector<Port>> waiting_;              // these two are by output
  std::vector<FairTurns> turns_;
};

}  // namespace uvasim::pcie
