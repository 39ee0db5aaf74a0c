#include "models/hardware/pcie/switch.hpp"

#include <algorithm>
#include <catch2/catch.hpp>
#include <deque>
#include <string>

#include "tests/models/lab.hpp"
#include "tests/models/pcie/endpoints.hpp"

namespace uvasim::pcie {
namespace {

using Addresses = std::vector<std::uint64_t>;

/// A device below a switch, with a BAR of 1 MiB.
struct Child {
  Child(Environment& environment, Switch& parent, std::size_t port, const LinkSettings& settings)
      : name("child" + std::to_string(port)),
        link((name + "_link").c_str(), {environment, name}, settings, 0ns, 0ns),
        source((name + "_source").c_str(), {environment, name}, settings),
        bar((name + "_bar").c_str(), environment.events) {
    source.bus.out.socket.bind(link.upstream.in.socket);
    link.downstream.out.socket.bind(bar.in.socket);
    parent.attach(port, link);
    parent.bars.add(bar_of(port), MiB, port);
  }
  static std::uint64_t bar_of(std::size_t port) { return TiB + port * GiB; }

  std::string name;
  Link link;
  testing::Source source;
  testing::Sink bar;
};

/// Three devices and an uplink, all of one speed.
struct SwitchRig {
  explicit SwitchRig(bool acs_redirect = false) : hub("hub", environment.events, 3, acs_redirect) {
    for (std::size_t port = 0; port < 3; ++port) {
      children.emplace_back(environment, hub, port, settings);
    }
    hub.to_parent().socket.bind(uplink.upstream.in.socket);
    uplink.upstream.out.socket.bind(host.in.socket);
    uplink.downstream.out.socket.bind(hub.from_parent().socket);
    from_host.bus.out.socket.bind(uplink.downstream.in.socket);
  }

  /// What 256 bytes and their overhead take of a link, so many times.
  double nanoseconds_for(int packets) const {
    return to_nanoseconds(settings.packet_rate().time_of(packets * (256.0 + 24)));
  }
  double end_of(std::size_t child) const {
    return to_nanoseconds(children[child].source.ends.back());
  }

  const LinkSettings settings{.gen = 2, .lanes = 4, .max_payload = 256, .latency = 10ns};
  testing::Lab environment;
  Switch hub;
  Link uplink{"uplink", {environment, "uplink"}, settings, 0ns, 0ns};
  testing::Sink host{"host", environment.events};
  testing::Source from_host{"from_host", {environment, "host"}, settings};
  std::deque<Child> children;
};

}  // namespace

TEST_CASE_METHOD(SwitchRig, "A switch routes to the BAR at an address, or else upwards") {
  const std::uint64_t bar = Child::bar_of(1);
  for (const std::uint64_t address : {bar - 1, bar, bar + MiB - 1, bar + MiB}) {
    children[0].source.transfer(false, address, 1);
  }
  from_host.transfer(true, Child::bar_of(2), 4);
  environment.run();
  CHECK(children[1].bar.addresses == Addresses{bar, bar + MiB - 1});
  CHECK(children[2].bar.addresses == Addresses{Child::bar_of(2)});
  CHECK(host.addresses == Addresses{bar - 1, bar + MiB});
  CHECK(children[0].source.ends.size() == 4);
}

TEST_CASE("ACS sends peer traffic upwards, and lets it down again") {
  SwitchRig rig(true);
  rig.children[0].source.transfer(true, Child::bar_of(1), 4);
  rig.from_host.transfer(true, Child::bar_of(1) + 8, 4);
  rig.environment.run();
  CHECK(rig.host.addresses == Addresses{Child::bar_of(1)});
  CHECK(rig.children[1].bar.addresses == Addresses{Child::bar_of(1) + 8});
}

TEST_CASE_METHOD(SwitchRig, "Devices that want a switch's uplink share it equally") {
  for (Child& child : children) child.source.transfer(true, 4 * GiB, 256, 500);
  environment.run();
  for (std::size_t child = 0; child < 3; ++child) {
    CHECK(end_of(child) == Approx(nanoseconds_for(1500)).epsilon(0.01));
  }
}

TEST_CASE_METHOD(SwitchRig, "Traffic between two devices leaves the uplink to a third") {
  children[0].source.transfer(true, Child::bar_of(1), 256, 500);
  children[2].source.transfer(true, 4 * GiB, 256, 500);
  environment.run();
  CHECK(end_of(0) == Approx(nanoseconds_for(500)).epsilon(0.01));
  CHECK(end_of(2) == Approx(nanoseconds_for(500)).epsilon(0.01));
}

}  // namespace uvasim::pcie
