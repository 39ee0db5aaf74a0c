#include "sim/transport/bus_socket.hpp"

#include <algorithm>
#include <utility>

namespace uvasim {
namespace {

using Caller = ProtocolMonitor::Side;

template <class Call>
tlm::tlm_sync_enum watched(const Monitored& socket, Caller caller, const Payload& payload,
                           const tlm::tlm_phase& phase, const sc_core::sc_time& delay, Call call) {
  if (socket.monitor) [[unlikely]]
    return socket.monitor->watch(caller, payload, phase, delay, call);
  return call();
}

}  // namespace

BusInitiator::BusInitiator(const char* name, EventQueue& events, Handlers handlers)
    : socket(name), events_(events), handlers_(std::move(handlers)) {
  socket.bind(*this);
}

void BusInitiator::bind(BusTarget& target) { socket.bind(target.socket); }

void BusInitiator::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  if (handlers_.on_invalidate) handlers_.on_invalidate(first, last);
  for (BusTarget* earlier : granted_through_)
    grants_translated_ ? earlier->invalidate_pointers() : earlier->invalidate_pointers(first, last);
}

void BusInitiator::send(Payload& payload) {
  offered_ = &payload;
  tlm::tlm_phase phase = tlm::BEGIN_REQ;
  sc_core::sc_time annotation;
  const tlm::tlm_sync_enum reply = call(payload, phase, annotation);
  if (reply == tlm::TLM_ACCEPTED) return;

  const Time delay = from_systemc(annotation);
  if (delay == Time::zero()) {
    offered_ = nullptr;
  } else {
    end_request(delay);
  }
  if (reply == tlm::TLM_UPDATED && phase == tlm::END_REQ) return;
  if (reply == tlm::TLM_UPDATED) {
    phase = tlm::END_RESP;
    call(payload, phase, annotation);
  }
  events_.after(delay, [this, &payload] { handlers_.on_response(payload); });
}

tlm::tlm_sync_enum BusInitiator::call(Payload& payload, tlm::tlm_phase& phase,
                                      sc_core::sc_time& delay) {
  return watched(socket, Caller::initiator, payload, phase, delay,
                 [&] { return socket->nb_transport_fw(payload, phase, delay); });
}

tlm::tlm_sync_enum BusInitiator::nb_transport_bw(Payload& payload, tlm::tlm_phase& phase,
                                                 sc_core::sc_time& delay) {
  return watched(socket, Caller::target, payload, phase, delay,
                 [&] { return take_call(payload, phase, from_systemc(delay)); });
}

tlm::tlm_sync_enum BusInitiator::take_call(Payload& payload, const tlm::tlm_phase& phase,
                                           Time delay) {
  if (phase != tlm::END_REQ && phase != tlm::BEGIN_RESP) return tlm::TLM_ACCEPTED;
  // A response ends its request too.
  if (&payload == offered_ && !ending_) end_request(delay);
  if (phase == tlm::END_REQ) return tlm::TLM_ACCEPTED;

  if (delay == Time::zero()) {
    handlers_.on_response(payload);
  } else {
    events_.after(delay, [this, &payload] { handlers_.on_response(payload); });
  }
  return tlm::TLM_COMPLETED;
}

// Always through the queue, since a backward call may not lead to a forward one.
void BusInitiator::end_request(Time delay) {
  ending_ = true;
  events_.after(delay, [this] {
    ending_ = false;
    offered_ = nullptr;
    handlers_.on_ready();
  });
}

BusTarget::BusTarget(const char* name, EventQueue& events, OnRequest on_request)
    : socket(name), events_(events), on_request_(std::move(on_request)) {
  socket.bind(*this);
}

tlm::tlm_sync_enum BusTarget::call(Payload& payload, tlm::tlm_phase phase,
                                   sc_core::sc_time& delay) {
  return watched(socket, Caller::target, payload, phase, delay,
                 [&] { return socket->nb_transport_bw(payload, phase, delay); });
}

tlm::tlm_sync_enum BusTarget::nb_transport_fw(Payload& payload, tlm::tlm_phase& phase,
                                              sc_core::sc_time& delay) {
  return watched(socket, Caller::initiator, payload, phase, delay,
                 [&] { return take_call(payload, phase, from_systemc(delay)); });
}

tlm::tlm_sync_enum BusTarget::take_call(Payload& payload, tlm::tlm_phase& phase, Time delay) {
  if (phase == tlm::END_RESP) {
    end_response(delay);
    return tlm::TLM_COMPLETED;
  }
  if (phase != tlm::BEGIN_REQ) return tlm::TLM_ACCEPTED;
  if (delay != Time::zero()) {
    events_.after(delay, [this, &payload] { begin_request(payload); });
    return tlm::TLM_ACCEPTED;
  }

  in_forward_call_ = true;
  begin_request(payload);
  in_forward_call_ = false;
  if (offered_ != nullptr) return tlm::TLM_ACCEPTED;
  phase = tlm::END_REQ;
  return tlm::TLM_UPDATED;
}

void BusTarget::b_transport(Payload& payload, sc_core::sc_time& delay) {
  if (on_blocking_call) {
    on_blocking_call(payload, delay);
  } else if (!sideband_of(payload).may_decline) {
    payload.set_response_status(tlm::TLM_COMMAND_ERROR_RESPONSE);
  }
}

unsigned BusTarget::transport_dbg(Payload& payload) {
  const Way way = way_on ? way_on(payload) : Way();
  if (way.out == nullptr) return on_debug ? on_debug(payload) : 0;
  if (!way.is_writable && modifies_memory(payload)) return 0;
  const std::uint64_t address = payload.get_address();
  const unsigned length = payload.get_data_length();
  payload.set_address(way.address);
  if (way.page_size != 0) {
    payload.set_data_length(static_cast<unsigned>(
        std::min<std::uint64_t>(length, way.page_size - address % way.page_size)));
  }
  const unsigned done = way.out->socket->transport_dbg(payload);
  payload.set_address(address);
  payload.set_data_length(length);
  return done;
}

bool BusTarget::get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) {
  const Way way = way_on ? way_on(payload) : Way();
  if (way.out == nullptr) return on_pointer_request && on_pointer_request(payload, dmi);
  if (!way.is_writable && payload.is_write()) return false;
  const std::uint64_t address = payload.get_address();
  payload.set_address(way.address);
  const bool is_granted = way.out->socket->get_direct_mem_ptr(payload, dmi);
  payload.set_address(address);
  if (!is_granted) return false;

  way.out->granted_through_.insert(this);
  if (way.page_size == 0) return true;
  way.out->grants_translated_ = true;
  const std::uint64_t offset = address % way.page_size;
  const std::uint64_t before =
      std::min<std::uint64_t>(offset, way.address - dmi.get_start_address());
  const std::uint64_t after =
      std::min<std::uint64_t>(way.page_size - 1 - offset, dmi.get_end_address() - way.address);
  dmi.set_dmi_ptr(dmi.get_dmi_ptr() + (way.address - before - dmi.get_start_address()));
  dmi.set_start_address(address - before);
  dmi.set_end_address(address + after);
  if (!way.is_writable) dmi.allow_read();
  return true;
}

void BusTarget::begin_request(Payload& payload) {
  offered_ = &payload;
  on_request_(payload);
}

void BusTarget::accept() {
  Payload& payload = *std::exchange(offered_, nullptr);
  if (in_forward_call_) return;
  sc_core::sc_time delay;
  if (call(payload, tlm::END_REQ, delay) == tlm::TLM_COMPLETED) ended_early_.push_back(&payload);
}

void BusTarget::respond(Payload& payload) {
  if (!ended_early_.empty() && std::erase(ended_early_, &payload) > 0) return;
  responses_.push_back(&payload);
  send_responses();
}

void BusTarget::send_responses() {
  while (!responding_ && !responses_.empty()) {
    Payload& payload = *responses_.front();
    responses_.pop_front();
    sc_core::sc_time delay;
    responding_ = true;
    if (call(payload, tlm::BEGIN_RESP, delay) == tlm::TLM_ACCEPTED) return;
    if (delay == sc_core::SC_ZERO_TIME) {
      responding_ = false;
    } else {
      end_response(from_systemc(delay));
    }
  }
}

void BusTarget::end_response(Time delay) {
  events_.after(delay, [this] {
    responding_ = false;
    send_responses();
  });
}

}  // namespace uvasim
