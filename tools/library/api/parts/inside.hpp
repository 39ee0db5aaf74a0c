#pragma once

#include <deque>
#include <uvasim/parts.hpp>

#include "models/hardware/common/context.hpp"
#include "models/hardware/external/entrance.hpp"
#include "models/hardware/pcie/requester.hpp"
#include "tools/library/api/public_error.hpp"

namespace uvasim::api {

/// Turns what comes in at a socket into requests of our own, of a packet each.
class Gate {
 public:
  struct Terms {
    std::uint64_t read_bytes = pcie::request_boundary;  // no request crosses a multiple of these
    std::uint64_t write_bytes = pcie::request_boundary;
    Time latency{};  // of a request, and of a read's answer
    RequesterId device = 0;
    std::size_t devices = std::size_t{1} << 16;  // the requests of others are refused
    std::function<bool(PhysicalAddress)> serves = [](PhysicalAddress) { return true; };
  };

  Gate(const char* name, const Context& part, const Terms& terms, BusTarget& onward);

  external::Entrance entrance;

 private:
  Task<tlm::tlm_response_status> transfer(external::Entrance::Transfer request);
  Task<> send(pcie::BusRequest request, pcie::BusStatus& worst);
  RequesterId identify(const Payload& payload) const;
  unsigned debug(Payload& payload);

  EventQueue& events_;
  Terms terms_;
  pcie::Requester requester_;
};

/// What every part has in place of a machine.
class Part::Inside {
 public:
  explicit Inside(const Part& part);
  virtual ~Inside() = default;

  tlm::tlm_target_socket<>& entry(std::size_t index) { return gates_.at(index).entrance.in.socket; }
  tlm::tlm_initiator_socket<>& exit(std::size_t index) { return exits_.at(index)->socket; }
  void close_unbound();

  EventQueue events;
  Environment environment;
  Context context;

 protected:
  void add_entry(const char* name, const Gate::Terms& terms, BusTarget& onward) {
    gates_.emplace_back(name, context, terms, onward);
  }
  void add_exit(BusInitiator& out) { exits_.push_back(&out); }
  /// Where every request fails.
  BusTarget& dead_end();

 private:
  std::deque<Gate> gates_;
  std::vector<BusInitiator*> exits_;
  std::deque<BusTarget> dead_ends_;
  std::deque<BusInitiator> idle_sources_;
};

GivenSettings read_given(const std::string& part, const Settings& settings, SettingsSchema schema,
                         std::initializer_list<std::string_view> left_out);

/// Any but those at or below `left_out`. This comes before the module is made, since one whose
/// constructor throws leaves its processes in the kernel.
template <class Typed>
Typed read_for(const char* part, const Settings& settings,
               std::initializer_list<std::string_view> left_out = {}) try {
  return read_settings<Typed>(read_given(part, settings, schema_of<Typed>(), left_out));
} catch (const uvasim::InputError& error) {
  throw as_public(error);
}

}  // namespace uvasim::api
