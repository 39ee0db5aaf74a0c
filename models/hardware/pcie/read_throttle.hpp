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
      free_ = events_.now() + rate_.time_of(payload->get_data_length());
      busy_ += free_ - events_.now();
      users_.note(sideband_of(*payload).flow);
    }
    in.accept();
    out.send(*payload);
  }

  EventQueue& events_;
  Bandwidth rate_;
  Time free_{};
  Users users_;
  Time busy_{};
};

}  // namespace uvasim::pcie
