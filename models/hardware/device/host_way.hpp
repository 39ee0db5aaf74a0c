#pragma once

#include <deque>

#include "models/hardware/device/device_cache.hpp"
#include "models/hardware/device/translation_cache.hpp"
#include "models/hardware/pcie/bus_master.hpp"

namespace uvasim {

/// Takes one client's requests for the host through the device's translations and its cache. They
/// are all looked up as they come, and leave in order.
class HostWay {
 public:
  /// What the clients of one device have in common.
  struct Shared {
    EventQueue& events;
    const pcie::BusMaster& master;
    TranslationCache* atc = nullptr;  // either may be null
    DeviceCache* cache = nullptr;
    std::uint64_t untranslated = 0;
    std::uint64_t outgoing = 0;
    ShareClock missing;
  };

  HostWay(Shared& shared, BusTarget& master);

  BusTarget in;

 private:
  struct Waiting {
    Payload* payload = nullptr;
    bool is_settled = false;
    std::optional<PhysicalAddress> target;
  };

  void take_request(Payload& payload);
  void translate(Waiting& waiting);
  void settle(Waiting& waiting, std::optional<PhysicalAddress> address);
  void pass_on(Payload& payload);
  void answer_at(Time time, Payload& payload, tlm::tlm_response_status status);
  void send();
  void pass_blocking(Payload& payload, sc_core::sc_time& delay);

  Shared& shared_;
  BusInitiator out_;
  std::deque<Waiting> waiting_;
  std::deque<Payload*> outgoing_;
  bool send_pending_ = false;
};

}  // namespace uvasim
