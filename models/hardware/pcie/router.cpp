#include "models/hardware/pcie/router.hpp"

#include <utility>

namespace uvasim::pcie {

Router::Router(EventQueue& events, Port inputs, Port outputs, Route route)
    : route_(std::move(route)), waiting_(outputs) {
  for (Port port = 0; port < inputs; ++port) {
    inputs_.emplace_back("input", events,
                         [this, port](Payload& payload) { take_request(port, payload); });
  }
  for (Port port = 0; port < outputs; ++port) {
    outputs_.emplace_back("output", events,
                          BusInitiator::Handlers{
                              .on_ready = [this, port] { forward(port); },
                              .on_response = [this](Payload& payload) { take_response(payload); }});
  }
}

void Router::take_request(Port input, Payload& payload) {
  const Port output = route_(input, payload.get_address());
  waiting_[output].push_back(input);
  forward(output);
}

void Router::forward(Port output) {
  std::deque<Port>& waiting = waiting_[output];
  while (outputs_[output].ready() && !waiting.empty()) {
    const Port input = waiting.front();
    waiting.pop_front();
    Payload& payload = *inputs_[input].offered();
    sideband_of(payload).return_path.push_back(input);
    inputs_[input].accept();
    outputs_[output].send(payload);
  }
}

void Router::take_response(Payload& payload) {
  auto& path = sideband_of(payload).return_path;
  const Port input = path.back();
  path.pop_back();
  inputs_[input].respond(payload);
}

}  // namespace uvasim::pcie
