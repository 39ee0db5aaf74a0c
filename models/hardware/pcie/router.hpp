#pragma once

#include <cstdint>
#include <deque>
#include <functional>

#include "sim/transport/bus_socket.hpp"

namespace uvasim::pcie {

/// Passes requests to the output that their address selects, and responses back the way they
/// came. Inputs that want one output take turns; each waits behind its own first request.
class Router {
 public:
  using Port = std::uint16_t;
  using Route = std::function<Port(Port input, std::uint64_t address)>;

  Router(EventQueue& events, Port inputs, Port outputs, Route route);

  BusTarget& input(Port port) { return inputs_[port]; }
  BusInitiator& output(Port port) { return outputs_[port]; }

 private:
  void take_request(Port input, Payload& payload);
  void forward(Port output);
  void take_response(Payload& payload);

  Route route_;
  std::deque<BusTarget> inputs_;
  std::deque<BusInitiator> outputs_;
  std::vector<std::deque<Port>> waiting_;  // by output
};

}  // namespace uvasim::pcie
