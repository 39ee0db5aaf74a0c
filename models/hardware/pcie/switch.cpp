#include "models/hardware/pcie/switch.hpp"

namespace uvasim::pcie {
namespace {

Router::Port port_of(std::size_t child) { return static_cast<Router::Port>(child + 1); }

}  // namespace

void SwitchSettings::declare(SettingsDeclarer& declarer) {
  declarer.group("link", link);
  declarer.time("latency", latency, "What crossing the switch adds to each packet");
  declarer.flag("acs_redirect", acs_redirect,
                "Send traffic between children up to the root complex and back, as a translating "
                "IOMMU does anyway");
  declarer.flag(
      "direct_translated", direct_translated,
      "Requests that ATS has translated still turn round here, which Linux does not allow");
}

Switch::Switch(const sc_core::sc_module_name& name, EventQueue& events, std::size_t children,
               bool acs_redirect)
    : sc_module(name),
      acs_redirect_(acs_redirect),
      router_(events, port_of(children), port_of(children),
              [this](Router::Port input, Payload& request) { return route(input, request); }) {}

BusTarget& Switch::from_child(std::size_t child) { return router_.input(port_of(child)); }
BusInitiator& Switch::to_child(std::size_t child) { return router_.output(port_of(child)); }

void Switch::attach(std::size_t child, Link& link) {
  link.upstream.out.bind(from_child(child));
  to_child(child).bind(link.downstream.in);
}

inline Router::Port Switch::route(Router::Port input, Payload& request) const {
  if (is_snoop(request)) [[unlikely]]
    return input == parent_port ? port_of(caches.at(sideband_of(request).snooped)) : parent_port;
  const auto child = bars.child_of(request.get_address());
  if (!child || (acs_redirect_ && input != parent_port)) return parent_port;
  return port_of(*child);
}

}  // namespace uvasim::pcie
