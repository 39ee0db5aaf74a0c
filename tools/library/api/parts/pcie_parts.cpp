#include "models/hardware/pcie/bus_master.hpp"
#include "models/hardware/pcie/link.hpp"
#include "models/hardware/pcie/switch.hpp"
#include "tools/library/api/parts/inside.hpp"

namespace uvasim::api {
namespace {

class LinkInside : public Part::Inside {
 public:
  LinkInside(const Part& part, const pcie::LinkSettings& settings, RequesterId device)
      : Inside(part),

        link_("link", context, settings, Time::zero(), Time::zero()) {
    for (pcie::Direction* direction : {&link_.upstream, &link_.downstream}) {
      pcie::BusMaster& master = masters_.emplace_back(sc_core::sc_gen_unique_name("master"),
                                                      context, std::nullopt, settings);
      master.out.bind(direction->in);
      add_entry("in",
                {.read_bytes = settings.max_read_request,
                 .write_bytes = settings.max_payload,
                 .device = device},
                master.add_client());
      add_exit(direction->out);
    }
  }

 private:
  pcie::Link link_;
  std::deque<pcie::BusMaster> masters_;
};

/// Its parent is port 0.
class SwitchInside : public Part::Inside {
 public:
  SwitchInside(const Part& part, std::size_t children, const pcie::SwitchSettings& settings)
      : Inside(part), ports("switch", events, children, settings.acs_redirect) {
    // What no BAR has would go back up, and perhaps round for ever.
    const auto is_below = [this](PhysicalAddress address) {
      return ports.bars.child_of(address.value).has_value();
    };
    add_entry("from_parent", {.latency = settings.latency, .serves = is_below},
              ports.from_parent());
    add_exit(ports.to_parent());
    for (std::size_t child = 0; child < children; ++child) {
      add_entry("from_child", {.latency = settings.latency}, ports.from_child(child));
      add_exit(ports.to_child(child));
    }
  }

  pcie::Switch ports;
};

}  // namespace

Link::Link(const sc_core::sc_module_name& name, const Settings& settings, std::uint16_t device)
    : Part(name, [device, own = read_for<pcie::LinkSettings>(name, settings)](
                     Part& part) { return std::make_unique<LinkInside>(part, own, device); }),
      from_device(inside_->entry(0)),
      to_host(inside_->exit(0)),
      from_host(inside_->entry(1)),
      to_device(inside_->exit(1)) {}

Switch::Switch(const sc_core::sc_module_name& name, std::size_t children, const Settings& settings)
    : Part(name, [children, own = read_for<pcie::SwitchSettings>(name, settings,
                                                                 {"link", "direct_translated"})](
                     Part& part) { return std::make_unique<SwitchInside>(part, children, own); }),
      from_parent(inside_->entry(0)),
      to_parent(inside_->exit(0)) {}

void Switch::add_bar(std::size_t child, std::uint64_t base, std::uint64_t bytes) {
  to_child(child);  // which must exist
  static_cast<SwitchInside&>(*inside_).ports.bars.add(base, bytes, child);
}

tlm::tlm_target_socket<>& Switch::from_child(std::size_t child) {
  return inside_->entry(child + 1);
}
tlm::tlm_initiator_socket<>& Switch::to_child(std::size_t child) {
  return inside_->exit(child + 1);
}

}  // namespace uvasim::api
