#pragma once

#include <cstddef>

#include "models/hardware/common/context.hpp"
#include "models/hardware/pcie/bar_map.hpp"
#include "models/hardware/pcie/link.hpp"
#include "models/hardware/pcie/router.hpp"

namespace uvasim::pcie {

struct SwitchSettings {
  LinkSettings link{.header_credits = 512, .data_credits = 64 * KiB};
  Time latency = 130ns;
  bool acs_redirect = false;
  bool direct_translated = false;

  void declare(SettingsDeclarer& declarer);
};

/// Sends a request to the child below which its address lies, and any other towards the root.
class Switch : public sc_core::sc_module {
 public:
  Switch(const sc_core::sc_module_name& name, EventQueue& events, std::size_t children,
         bool acs_redirect);

  /// Requests from above, and to it.
  BusTarget& from_parent() { return router_.input(parent_port); }
  BusInitiator& to_parent() { return router_.output(parent_port); }
  BusTarget& from_child(std::size_t child);
  BusInitiator& to_child(std::size_t child);
  void attach(std::size_t child, Link& link);

  BarMap bars;
  std::map<RequesterId, std::size_t> caches;  // the child that leads to each device's

 private:
  static constexpr Router::Port parent_port = 0;

  Router::Port route(Router::Port input, Payload& request) const;

  bool acs_redirect_;
  Router router_;
};

}  // namespace uvasim::pcie
