#pragma once

#include <algorithm>

#include "models/hardware/common/context.hpp"
#include "sim/transport/bus_socket.hpp"

namespace uvasim::pcie {

/// Passes requests on in order, and reads no faster than a rate.
class ReadThrottle {
 public:
  ReadThrottle(const Context& owner, Bandwidth rate)
      : in("in", owner.events(), [this](Payload& /*offered*/) { forward(); }),
        out("out", owner.events(),
            {.on_ready = [this] { forward(); },
             .on_response = [this](Payload& payload) { in.respond(payload); }}),
        events_(owner.events()),
        rate_(rate) {
    in.on_blocking_call = std::bind_front(&ReadThrottle::pass_blocking, this);
    in.way_on = [this](Payload& payload) { return BusTarget::Way{&out, payload.get_address()}; };
    owner.add_holdup(Limit::peer_reads, owner.own("forwarding of peer reads"), users_,
                     [this] { return busy_; });
  }

  BusTarget in;
  BusInitiator out;

 private:
  void forward() {
    Payload* payload = in.offered();
    if (payload == nullptr || !out.ready()) return;
    if (payload->is_read()) {
      if (events_.now() < free_) {
        events_.at(free_, [this] { forward(); });
        return;
      }
      take_turn(*payload, events_.now());
    }
    in.accept();
    out.send(*payload);
  }

  // The lines of the CPU's caches have a way of their own.
  void pass_blocking(Payload& payload, sc_core::sc_time& delay) {
    if (!payload.is_read() || moves_no_bytes(payload) || sideband_of(payload).is_untimed)
      return out.socket->b_transport(payload, delay);
    const Time start = std::max(events_.now() + from_systemc(delay), free_);
    delay = to_systemc(out.transport(payload, start) - events_.now());
    if (!is_declined(payload)) take_turn(payload, start);
  }

  void take_turn(Payload& read, Time start) {
    free_ = start + rate_.time_of(read.get_data_length());
    busy_ += free_ - start;
    users_.note(sideband_of(read).flow);
  }

  EventQueue& events_;
  Bandwidth rate_;
  Time free_{};
  Users users_;
  Time busy_{};
};

}  // namespace uvasim::pcie
