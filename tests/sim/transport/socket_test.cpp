#include <array>
#include <catch2/catch.hpp>
#include <cstddef>
#include <vector>

#include "sim/transport/bus_socket.hpp"
#include "sim/transport/kernel.hpp"

namespace uvasim {
namespace {

/// The ways through the base protocol that are open to a target.
enum class Path : std::uint8_t {
  completes_early,
  returns_response,
  returns_end_of_request,
  calls_back_both,
  calls_back_with_annotations,
  calls_back_response_only,
};

/// Plain TLM-2.0. Each request ends 2 ns after it began, where the path has that phase, and its
/// response begins after 5 ns.
class PlainTarget : public sc_core::sc_module, private tlm::tlm_fw_transport_if<> {
 public:
  PlainTarget(const sc_core::sc_module_name& name, EventQueue& events, Path path)
      : sc_module(name), events_(events), path_(path) {
    socket.bind(*this);
  }

  tlm::tlm_target_socket<> socket;
  std::vector<Time> requests;
  int open_responses = 0;

 private:
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    if (phase == tlm::END_RESP) {
      --open_responses;
      return tlm::TLM_COMPLETED;
    }
    requests.push_back(events_.now());
    switch (path_) {
      case Path::completes_early: delay += to_systemc(5ns); return tlm::TLM_COMPLETED;
      case Path::returns_response:
        ++open_responses;
        phase = tlm::BEGIN_RESP;
        delay += to_systemc(5ns);
        return tlm::TLM_UPDATED;
      case Path::returns_end_of_request:
        call_back(payload, tlm::BEGIN_RESP, 5ns);
        phase = tlm::END_REQ;
        delay += to_systemc(2ns);
        return tlm::TLM_UPDATED;
      case Path::calls_back_both:
        call_back(payload, tlm::END_REQ, 2ns);
        call_back(payload, tlm::BEGIN_RESP, 5ns);
        break;
      case Path::calls_back_with_annotations:
        call_back(payload, tlm::END_REQ, 1ns, 1ns);
        call_back(payload, tlm::BEGIN_RESP, 4ns, 1ns);
        break;
      case Path::calls_back_response_only: call_back(payload, tlm::BEGIN_RESP, 5ns); break;
    }
    return tlm::TLM_ACCEPTED;
  }

  void call_back(Payload& payload, tlm::tlm_phase phase, Time after, Time annotation = {}) {
    events_.after(after, [=, this, &payload]() mutable {
      const bool responds = phase == tlm::BEGIN_RESP;
      sc_core::sc_time delay = to_systemc(annotation);
      const tlm::tlm_sync_enum reply = socket->nb_transport_bw(payload, phase, delay);
      if (responds && reply == tlm::TLM_ACCEPTED) ++open_responses;
    });
  }

  void b_transport(Payload& /*payload*/, sc_core::sc_time& /*delay*/) override {}
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }

  EventQueue& events_;
  Path path_;
};

/// Sends three requests as fast as it may.
struct Sender : sc_core::sc_module {
  Sender(const sc_core::sc_module_name& name, EventQueue& events)
      : sc_module(name),
        out("out", events,
            {.on_ready = [this] { send(); },
             .on_response = [this, &events](Payload&) { responses.push_back(events.now()); }}) {
    events.soon([this] { send(); });
  }
  void send() {
    while (out.ready() && sent < payloads.size()) out.send(payloads.at(sent++));
  }

  BusInitiator out;
  std::array<Payload, 3> payloads;
  std::size_t sent = 0;
  std::vector<Time> responses;
};

/// Accepts a request after `hold`, and responds 5 ns after its arrival.
struct Receiver : sc_core::sc_module {
  Receiver(const sc_core::sc_module_name& name, EventQueue& events, Time hold)
      : sc_module(name), in("in", events, [this, &events, hold](Payload& payload) {
          requests.push_back(events.now());
          if (hold == 0ns) {
            in.accept();
          } else {
            events.after(hold, [this] { in.accept(); });
          }
          events.after(5ns, [this, &payload] { in.respond(payload); });
        }) {}

  BusTarget in;
  std::vector<Time> requests;
};

/// Plain TLM-2.0, which takes 10 ns over each response.
struct SlowInitiator : sc_core::sc_module, tlm::tlm_bw_transport_if<> {
  SlowInitiator(const sc_core::sc_module_name& name, EventQueue& queue, bool annotating)
      : sc_module(name), events(queue), annotates(annotating) {
    socket.bind(*this);
  }
  void call(Payload& payload, tlm::tlm_phase phase, Time annotation = {}) {
    sc_core::sc_time delay = to_systemc(annotation);
    socket->nb_transport_fw(payload, phase, delay);
  }
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override {
    if (phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
    responses.push_back(events.now());
    if (annotates) {
      phase = tlm::END_RESP;
      delay += to_systemc(10ns);
      return tlm::TLM_UPDATED;
    }
    events.after(10ns, [this, &payload] { call(payload, tlm::END_RESP); });
    return tlm::TLM_ACCEPTED;
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}

  tlm::tlm_initiator_socket<> socket;
  EventQueue& events;
  bool annotates;
  std::vector<Time> responses;
};

}  // namespace

TEST_CASE("A bus initiator follows a plain target along every path of the base protocol") {
  const auto [path, interval] = GENERATE(table<Path, Time>({
      {Path::completes_early, 5ns},
      {Path::returns_response, 5ns},
      {Path::returns_end_of_request, 2ns},
      {Path::calls_back_both, 2ns},
      {Path::calls_back_with_annotations, 2ns},
      {Path::calls_back_response_only, 5ns},
  }));
  CAPTURE(path);
  Kernel kernel;
  EventQueue& events = kernel.scheduler();
  Sender sender("sender", events);
  PlainTarget target("target", events, path);
  sender.out.socket.bind(target.socket);
  kernel.run();
  CHECK(target.requests == std::vector<Time>{0ns, interval, 2 * interval});
  CHECK(sender.responses == std::vector<Time>{5ns, interval + 5ns, 2 * interval + 5ns});
  CHECK(target.open_responses == 0);
}

TEST_CASE("A bus target holds up the next request until it accepts one") {
  const Time hold = GENERATE(0ns, 3ns);
  Kernel kernel;
  EventQueue& events = kernel.scheduler();
  Sender sender("sender", events);
  Receiver receiver("receiver", events, hold);
  sender.out.socket.bind(receiver.in.socket);
  kernel.run();
  CHECK(receiver.requests == std::vector<Time>{0ns, hold, 2 * hold});
  CHECK(sender.responses == std::vector<Time>{5ns, hold + 5ns, 2 * hold + 5ns});
}

TEST_CASE("A bus target honours a plain initiator's annotations and its end of response") {
  Kernel kernel;
  EventQueue& events = kernel.scheduler();
  SlowInitiator initiator("initiator", events, GENERATE(false, true));
  Receiver receiver("receiver", events, 0ns);
  initiator.socket.bind(receiver.in.socket);
  std::array<Payload, 2> payloads;
  events.soon([&] { initiator.call(payloads[0], tlm::BEGIN_REQ, 1ns); });
  events.at(2ns, [&] { initiator.call(payloads[1], tlm::BEGIN_REQ); });
  kernel.run();
  CHECK(receiver.requests == std::vector<Time>{1ns, 2ns});
  CHECK(initiator.responses == std::vector<Time>{6ns, 16ns});
}

}  // namespace uvasim
