#pragma once

#include <cstdint>

#include "models/hardware/pcie/bar_map.hpp"
#include "models/hardware/pcie/link.hpp"
#include "models/hardware/pcie/router.hpp"

namespace uvasim::pcie {

/// A link beside the PCIe tree, such as NVLink. Its packets are counted as PCIe's are.
struct DirectLinkSettings {
  Bandwidth bandwidth{100e9};
  Time latency = 500ns;
  bool coherent = false;
  std::uint32_t tags = 8192;

  void declare(SettingsDeclarer& declarer) {
    declarer.bandwidth("bandwidth", bandwidth, "Of each member, each way, with packet headers");
    declarer.time("latency", latency, "One way, from one member to another");
    declarer.flag("coherent", coherent, "To the CPU: lets the device reach pageable memory");
    declarer.count("tags", tags, {1, 1 << 16}, "Read requests that a member can have under way");
  }

  /// Of one of the `hops` from a member to another.
  LinkSettings hop(int hops) const {
    return {.max_read_request = 256,
            .tags = tags,
            .header_credits = 1 << 16,
            .data_credits = 16 * MiB,
            .latency = latency / hops,
            .rate = bandwidth};
  }
};

/// The middle of a direct link between devices: sends each request to the member that has its
/// address.
class Fabric : public sc_core::sc_module {
 public:
  Fabric(const sc_core::sc_module_name& name, EventQueue& events, Router::Port members)
      : sc_module(name),
        router_(events, members, members, [this](Router::Port /*input*/, Payload& request) {
          return static_cast<Router::Port>(bars.child_of(request.get_address()).value());
        }) {}

  void attach(Router::Port member, Link& link) {
    link.upstream.out.bind(router_.input(member));
    router_.output(member).bind(link.downstream.in);
  }

  BarMap bars;

 private:
  Router router_;
};

}  // namespace uvasim::pcie
