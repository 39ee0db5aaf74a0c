#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <set>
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

class BusTarget;

/// The initiator's half of a port. Under the non-blocking base protocol one request at a time is
/// offered, and any number await their responses.
class BusInitiator : private tlm::tlm_bw_transport_if<> {
 public:
  struct Handlers {
    std::function<void()> on_ready;  // after a request that had to wait was taken
    std::function<void(Payload&)> on_response;
    std::function<void(std::uint64_t first, std::uint64_t last)> on_invalidate;  // of DMI
  };

  BusInitiator(const char* name, EventQueue& events, Handlers handlers = {});

  void bind(BusTarget& target);
  bool ready() const { return offered_ == nullptr; }
  /// Needs ready(), and leaves it true if the target takes the request at once.
  void send(Payload& payload);
  /// By b_transport, for a request that arrives at `time`. Returns when it is complete.
  Time transport(Payload& payload, Time time) {
    const Time now = events_.now();
    sc_core::sc_time delay = to_systemc(time - now);
    socket->b_transport(payload, delay);
    return now + from_systemc(delay);
  }

  MonitoredSocket<tlm::tlm_initiator_socket<>> socket;

 private:
  friend class BusTarget;

  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;

  tlm::tlm_sync_enum call(Payload& payload, tlm::tlm_phase& phase, sc_core::sc_time& delay);
  tlm::tlm_sync_enum take_call(Payload& payload, const tlm::tlm_phase& phase, Time delay);
  void end_request(Time delay);

  EventQueue& events_;
  Handlers handlers_;
  Payload* offered_ = nullptr;
  bool ending_ = false;
  std::set<BusTarget*> granted_through_;  // which have passed its direct pointers on
  bool grants_translated_ = false;
};

/// The target's half of a port.
class BusTarget : private tlm::tlm_fw_transport_if<> {
 public:
  /// Must not respond before it returns. No other request comes until accept() is called, from
  /// within or later.
  using OnRequest = std::function<void(Payload&)>;

  /// Where a call that takes no time goes on.
  struct Way {
    BusInitiator* out = nullptr;  // null for nowhere
    std::uint64_t address = 0;
    std::uint64_t page_size = 0;  // within which that translation holds, if there is one
    bool is_writable = true;
  };

  BusTarget(const char* name, EventQueue& events, OnRequest on_request);

  /// The request that has not been accepted yet, if any.
  Payload* offered() const { return offered_; }
  void accept();
  void respond(Payload& payload);
  void invalidate_pointers(std::uint64_t first = 0, std::uint64_t last = ~std::uint64_t{0}) {
    socket->invalidate_direct_mem_ptr(first, last);
  }

  MonitoredSocket<tlm::tlm_target_socket<>> socket;
  /// Serves b_transport. Without it such a call is declined if it may be, or else an error.
  std::function<void(Payload&, sc_core::sc_time&)> on_blocking_call;
  /// A hop passes debug and DMI calls on. Those for which it has no way are for the next two.
  std::function<Way(Payload&)> way_on;
  std::function<unsigned(Payload&)> on_debug;
  std::function<bool(Payload&, tlm::tlm_dmi&)> on_pointer_request;

 private:
  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                     sc_core::sc_time& delay) override;
  void b_transport(Payload& payload, sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override;
  unsigned transport_dbg(Payload& payload) override;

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
