#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <vector>

#include "sim/transport/event_queue.hpp"
#include "sim/transport/protocol_monitor.hpp"
#include "sim/transport/sideband.hpp"

namespace uvasim {

/// Part of each bus socket. With a monitor, the calls through it are checked.
struct Monitored {
  std::unique_ptr<ProtocolMonitor> monitor;
};

template <class Socket>
struct MonitoredSocket : Socket, Monitored {
  explicit MonitoredSocket(const char* name) : Socket(sc_core::sc_gen_unique_name(name)) {}
};

/// The initiator's half of the non-blocking base protocol: one request at a time is offered, and
/// any number await their responses.
class BusInitiator : private tlm::tlm_bw_transport_if<> {
 public:
  struct Handlers {
    std::function<void()> on_ready;  // after a request that had to wait was taken
    std::function<void(Payload&)> on_response;
  };

  BusInitiator(const char* name, EventQueue& events, Handlers handlers);

  bool ready() const { return offered_ == nullptr; }
  /// Needs ready(), and leaves it true if the target takes the request at once.
  void send(Payload& payload);

  MonitoredSocket<tlm::tlm_initiator_socket<>> socket;

 private:
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 /*start*/, sc_dt::uint64 /*end*/) override {}

  tlm::tlm_sync_enum call(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);
  tlm::tlm_sync_enum take_call(Payload& payload, const tlm::tlm_phase& phase, Time delay);
  void end_request(Time delay);

  EventQueue& events_;
  Handlers handlers_;
  Payload* offered_ = nullptr;
  bool ending_ = false;
};

/// The target's half of the non-blocking base protocol.
class BusTarget : private tlm::tlm_fw_transport_if<> {
 public:
  /// Must not respond before it returns. No other request comes until accept() is called, from
  /// within or later.
  using OnRequest = std::function<void(Payload&)>;

  BusTarget(const char* name, EventQueue& events, OnRequest on_request);

  /// The request that has not been accepted yet, if any.
  Payload* offered() const { return offered_; }
  void accept();
  void respond(Payload& payload);

  MonitoredSocket<tlm::tlm_target_socket<>> socket;
  /// Serves b_transport, in the caller's thread. Without it such a call gets an error response.
  std::function<void(Payload&, sc_core::sc_time&)> on_blocking_call;

 private:
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& /*payload*/, tlm::tlm_dmi& /*dmi*/) override { return false; }
  unsigned transport_dbg(Payload& /*payload*/) override { return 0; }

  tlm::tlm_sync_enum call(Payload& payload, tlm::tlm_phase phase, sc_core::sc_time& delay);
  tlm::tlm_sync_enum take_call(Payload& payload, tlm::tlm_phase& phase, Time delay);
  void begin_request(Payload& payload);
  void send_responses();
  void end_response(Time delay);

  EventQueue& events_;
  OnRequest on_request_;
  Payload* offered_ = nullptr;
  bool in_forward_call_ = false;
  std::deque<Payload*> responses_;
  bool responding_ = false;
  std::vector<Payload*> ended_early_;  // by their initiator, which wants no response
};

}  // namespace uvasim
