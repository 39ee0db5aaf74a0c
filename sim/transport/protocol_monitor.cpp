#include "sim/transport/protocol_monitor.hpp"

#include <utility>

namespace uvasim {
namespace {

bool is_ignorable(const tlm::tlm_phase& phase) {
  return static_cast<unsigned>(phase) > tlm::END_RESP;
}

}  // namespace

tlm::tlm_sync_enum ProtocolMonitor::watch(Side caller, const Payload& payload,
                                          const tlm::tlm_phase& phase,
                                          const sc_core::sc_time& delay,
                                          const std::function<tlm::tlm_sync_enum()>& call) {
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  const tlm::tlm_phase sent = phase;
  const Time sent_delay = from_systemc(delay);
  if (is_broken_ || !holds(caller, advance(caller, payload, sent, now + delay))) {
    return tlm::TLM_ACCEPTED;
  }

  const bool was_in_call = std::exchange(in_call_, true);
  if (was_in_call) ++nested_calls_;
  const tlm::tlm_sync_enum reply = call();
  in_call_ = was_in_call;

  const Side callee = caller == Side::initiator ? Side::target : Side::initiator;
  Rule broken;
  if (from_systemc(delay) < sent_delay) {
    broken = "a call's delay may not be made shorter";
  } else if (reply == tlm::TLM_COMPLETED) {
    broken = complete(callee, payload);
  } else if (reply == tlm::TLM_UPDATED) {
    broken = advance(callee, payload, phase, now + delay);
  } else if (phase != sent) {
    broken = "a call that returns TLM_ACCEPTED may not change the phase";
  }
  return !is_broken_ && holds(callee, broken) ? reply : tlm::TLM_ACCEPTED;
}

ProtocolMonitor::Rule ProtocolMonitor::advance(Side by, const Payload& payload,
                                               const tlm::tlm_phase& phase,
                                               const sc_core::sc_time& time) {
  if (phase == tlm::UNINITIALIZED_PHASE) return "a call needs a phase";
  if (!is_ignorable(phase) &&
      (by == Side::initiator) != (phase == tlm::BEGIN_REQ || phase == tlm::END_RESP)) {
    return "BEGIN_REQ and END_RESP are the initiator's, and END_REQ and BEGIN_RESP the target's";
  }
  if (phase == tlm::BEGIN_REQ) return begin_request(payload, time);

  const auto found = open_.find(&payload);
  if (found == open_.end()) return "a transaction has no phase before BEGIN_REQ or after its end";
  Transaction& transaction = found->second;
  if (time < std::exchange(transaction.time, time)) return "a transaction's time may not go back";

  if (phase == tlm::END_REQ) {
    if (transaction.stage != Stage::requested) return "END_REQ comes once, and before BEGIN_RESP";
    transaction.stage = Stage::accepted;
    open_request_ = nullptr;
  } else if (phase == tlm::BEGIN_RESP) {
    if (open_response_ != nullptr) return "BEGIN_RESP must wait for the last response's END_RESP";
    if (transaction.stage == Stage::requested) open_request_ = nullptr;
    transaction.stage = Stage::responded;
    open_response_ = &payload;
    return check_response(payload, transaction);
  } else if (phase == tlm::END_RESP) {
    if (transaction.stage != Stage::responded) return "END_RESP must wait for BEGIN_RESP";
    close(payload);
  }
  return {};
}

ProtocolMonitor::Rule ProtocolMonitor::begin_request(const Payload& payload,
                                                     const sc_core::sc_time& time) {
  if (open_.contains(&payload)) return "a payload may not be sent again before its end";
  if (open_request_ != nullptr) return "BEGIN_REQ must wait for the last request's END_REQ";
  if (!payload.has_mm() || payload.get_ref_count() == 0) {
    return "a payload needs a memory manager, and must be acquired, for nb_transport";
  }
  if (payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE || payload.is_dmi_allowed()) {
    return "a request starts with TLM_INCOMPLETE_RESPONSE, and without the DMI hint";
  }
  if (payload.get_command() != tlm::TLM_IGNORE_COMMAND &&
      (payload.get_data_ptr() == nullptr || payload.get_data_length() == 0 ||
       payload.get_streaming_width() == 0)) {
    return "a read or write needs a data pointer, a length and a streaming width";
  }
  open_[&payload] = {Stage::requested, time, payload.get_command(), payload.get_data_ptr(),
                     payload.get_data_length()};
  open_request_ = &payload;
  return {};
}

// The payload may be gone if the initiator has ended it.
ProtocolMonitor::Rule ProtocolMonitor::complete(Side by, const Payload& payload) {
  const auto found = open_.find(&payload);
  if (found == open_.end()) return {};
  const Rule broken = by == Side::target ? check_response(payload, found->second) : Rule();
  close(payload);
  return broken;
}

ProtocolMonitor::Rule ProtocolMonitor::check_response(const Payload& payload,
                                                      const Transaction& transaction) {
  if (payload.get_response_status() == tlm::TLM_INCOMPLETE_RESPONSE) {
    return "a response needs its status set";
  }
  if (payload.get_command() != transaction.command || payload.get_data_ptr() != transaction.data ||
      payload.get_data_length() != transaction.length) {
    return "only the initiator sets the command, the data pointer and the length";
  }
  return {};
}

void ProtocolMonitor::close(const Payload& payload) {
  if (open_request_ == &payload) open_request_ = nullptr;
  if (open_response_ == &payload) open_response_ = nullptr;
  open_.erase(&payload);
  ++completed_;
}

bool ProtocolMonitor::holds(Side side, Rule broken) {
  if (broken.empty()) return true;
  is_broken_ = true;
  on_violation_(side, broken);
  return false;
}

}  // namespace uvasim
