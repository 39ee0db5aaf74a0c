#include "models/hardware/pcie/router.hpp"

#include <algorithm>
#include <utility>

#include "models/hardware/pcie/packets.hpp"

namespace uvasim::pcie {

Router::Router(EventQueue& events, Port inputs, Port outputs, Route route)
    : route_(std::move(route)), waiting_(outputs), turns_(outputs, FairTurns(inputs)) {
  for (Port port = 0; port < inputs; ++port) {
    BusTarget& in = inputs_.emplace_back(
        "input", events, [this, port](Payload& payload) { take_request(port, payload); });
    in.on_blocking_call = [this, port](Payload& payload, sc_core::sc_time& delay) {
      outputs_[route_(port, payload)]->socket->b_transport(payload, delay);
    };
    in.way_on = [this, port](Payload& payload) {
      return BusTarget::Way{&output(route_(port, payload)), payload.get_address()};
    };
  }
  for (Port port = 0; port < outputs; ++port) {
    outputs_.push_back(std::make_unique<BusInitiator>(
        "output", events,
        BusInitiator::Handlers{
            .on_ready = [this, port] { forward(port); },
            .on_response = [this](Payload& payload) { take_response(payload); }}));
  }
}

void Router::take_request(Port input, Payload& payload) {
  const Port output = route_(input, payload);
  waiting_[output].push_back(input);
  forward(output);
}

void Router::forward(Port output) {
  std::vector<Port>& waiting = waiting_[output];
  while (outputs_[output]->ready() && !waiting.empty()) {
    const auto first = std::ranges::min_element(
        waiting, [&](Port one, Port other) { return turns_[output].comes_before(one, other); });
    const Port input = *first;
    waiting.erase(first);
    Payload& payload = *inputs_[input].offered();
    turns_[output].charge(input, request_packets(payload).count);
    sideband_of(payload).return_path.push_back(input);
    inputs_[input].accept();
    outputs_[output]->send(payload);
  }
}

void Router::take_response(Payload& payload) {
  auto& path = sideband_of(payload).return_path;
  const Port input = path.back();
  path.pop_back();
  inputs_[input].respond(payload);
}

}  // namespace uvasim::pcie
