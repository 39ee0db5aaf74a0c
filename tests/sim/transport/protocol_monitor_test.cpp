#include "sim/transport/protocol_monitor.hpp"

#include <array>
#include <catch2/catch.hpp>
#include <string>

#include "sim/transport/payload_pool.hpp"
#include "sim/transport/sideband.hpp"

namespace uvasim {
namespace {

/// Two sides that say what a test tells them to.
struct Dialogue {
  using Side = ProtocolMonitor::Side;

  Payload& request() {
    Payload& payload = pool.acquire();
    payload.set_read();
    payload.set_data_ptr(data.data());
    payload.set_data_length(4);
    payload.set_streaming_width(4);
    return payload;
  }

  void call(Side caller, Payload& payload, tlm::tlm_phase phase, Time at = {},
            tlm::tlm_sync_enum reply = tlm::TLM_ACCEPTED, tlm::tlm_phase new_phase = {}) {
    const sc_core::sc_time delay = to_systemc(at);
    monitor.watch(caller, payload, phase, delay, [&] {
      ++passed_on;
      if (new_phase != tlm::UNINITIALIZED_PHASE) phase = new_phase;
      return reply;
    });
  }
  void forward(Payload& payload, tlm::tlm_phase phase) { call(Side::initiator, payload, phase); }
  void backward(Payload& payload, tlm::tlm_phase phase) { call(Side::target, payload, phase); }
  void respond(Payload& payload) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    backward(payload, tlm::BEGIN_RESP);
  }

  PayloadPool<Payload> pool;
  std::array<unsigned char, 4> data{};
  Payload& first = request();
  Payload& second = request();
  int passed_on = 0;
  std::string violation;
  ProtocolMonitor monitor{[this](Side side, std::string_view rule) {
    violation += (side == Side::initiator ? "initiator: " : "target: ") + std::string(rule);
  }};
};

}  // namespace

TEST_CASE_METHOD(Dialogue, "A monitor lets overlapping transactions through") {
  forward(first, tlm::BEGIN_REQ);
  backward(first, tlm::END_REQ);
  forward(second, tlm::BEGIN_REQ);
  respond(second);
  forward(second, tlm::END_RESP);
  respond(first);
  forward(first, tlm::END_RESP);
  CHECK(violation.empty());
  CHECK(passed_on == 7);
  CHECK(monitor.completed() == 2);
}

TEST_CASE_METHOD(Dialogue, "A monitor names who broke which rule") {
  std::string expected;
  forward(first, tlm::BEGIN_REQ);
  SECTION("request exclusion") {
    forward(second, tlm::BEGIN_REQ);
    expected = "initiator: BEGIN_REQ must wait";
  }
  SECTION("response exclusion") {
    respond(first);
    forward(second, tlm::BEGIN_REQ);
    respond(second);
    expected = "target: BEGIN_RESP must wait";
  }
  SECTION("a payload in use") {
    backward(first, tlm::END_REQ);
    forward(first, tlm::BEGIN_REQ);
    expected = "initiator: a payload may not be sent again";
  }
  SECTION("phases out of order") {
    forward(first, tlm::END_RESP);
    expected = "initiator: END_RESP must wait";
  }
  SECTION("the other side's phase") {
    backward(first, tlm::END_RESP);
    expected = "target: BEGIN_REQ and END_RESP are the initiator's";
  }
  SECTION("a transaction that never began") {
    respond(second);
    expected = "target: a transaction has no phase before";
  }
  SECTION("a changed length") {
    first.set_data_length(2);
    respond(first);
    expected = "target: only the initiator sets";
  }
  SECTION("time that goes back") {
    call(Side::target, first, tlm::END_REQ, 5ns);
    respond(first);
    expected = "target: a transaction's time";
  }
  SECTION("no memory manager") {
    backward(first, tlm::END_REQ);
    Payload bare;
    forward(bare, tlm::BEGIN_REQ);
    expected = "initiator: a payload needs a memory manager";
  }
  SECTION("completion without a status") {
    backward(first, tlm::END_REQ);
    call(Side::initiator, second, tlm::BEGIN_REQ, {}, tlm::TLM_COMPLETED);
    expected = "target: a response needs its status";
  }
  SECTION("a phase changed in silence") {
    backward(first, tlm::END_REQ);
    call(Side::initiator, second, tlm::BEGIN_REQ, {}, tlm::TLM_ACCEPTED, tlm::END_REQ);
    expected = "target: a call that returns TLM_ACCEPTED";
  }
  CHECK_THAT(violation, Catch::StartsWith(expected));
  const int before = passed_on;
  respond(first);
  CHECK(passed_on == before);
}

}  // namespace uvasim
