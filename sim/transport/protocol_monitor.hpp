#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <unordered_map>

#include "sim/transport/systemc.hpp"

namespace uvasim {

/// Holds the non-blocking calls between one initiator and one target to TLM-2.0's base protocol.
class ProtocolMonitor {
 public:
  enum class Side : std::uint8_t { initiator, target };
  /// Gets who broke which rule.
  using OnViolation = std::function<void(Side, std::string_view)>;

  explicit ProtocolMonitor(OnViolation on_violation) : on_violation_(std::move(on_violation)) {}

  /// Makes `call`, which has these arguments. What breaks a rule does not reach the other side,
  /// and nor does anything after it.
  tlm::tlm_sync_enum watch(Side caller, const tlm::tlm_generic_payload& payload,
                           const tlm::tlm_phase& phase, const sc_core::sc_time& delay,
                           const std::function<tlm::tlm_sync_enum()>& call);

  std::uint64_t completed() const { return completed_; }
  /// Calls made from within a call the other way. The standard forbids them, but they are common
  /// and do no harm here.
  std::uint64_t nested_calls() const { return nested_calls_; }

 private:
  enum class Stage : std::uint8_t { requested, accepted, responded };

  struct Transaction {
    Stage stage;
    sc_core::sc_time time;  // of its last phase
    tlm::tlm_command command;
    const unsigned char* data;
    unsigned length;
  };
  using Payload = tlm::tlm_generic_payload;
  using Rule = std::string_view;  // one that is broken, or empty

  Rule advance(Side by, const Payload& payload, const tlm::tlm_phase& phase,
               const sc_core::sc_time& time);
  Rule begin_request(const Payload& payload, const sc_core::sc_time& time);
  Rule complete(Side by, const Payload& payload);
  static Rule check_response(const Payload& payload, const Transaction& transaction);
  void close(const Payload& payload);
  bool holds(Side side, Rule broken);

  OnViolation on_violation_;
  std::unordered_map<const Payload*, Transaction> open_;
  const Payload* open_request_ = nullptr;
  const Payload* open_response_ = nullptr;
  std::uint64_t completed_ = 0;
  std::uint64_t nested_calls_ = 0;
  bool in_call_ = false;
  bool is_broken_ = false;
};

}  // namespace uvasim
