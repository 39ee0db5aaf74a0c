#pragma once

#include <deque>

#include "models/hardware/device/attachment.hpp"
#include "models/hardware/device/host_way.hpp"
#include "models/hardware/device/shared_address.hpp"
#include "models/hardware/pcie/bus_master.hpp"

namespace uvasim {

/// All of a device's ways out: a bus master for each link, and before the one to the host its
/// translations and its cache, if it has those.
class BusInterface : public sc_core::sc_module {
 public:
  BusInterface(const sc_core::sc_module_name& name, const Context& device,
               const DeviceSettings& settings, Frequency clock, const Attachment& place);

  /// For a module that is being built.
  BusTarget& add_client(std::size_t link);

  pcie::BusMaster& to_host() { return masters_[attachment.host_link]; }
  BusInitiator& out(std::size_t link) { return masters_[link].out; }
  TranslationCache& atc() { return atc_; }
  /// Null if it has none.
  DeviceCache* cache() { return shared_.cache; }

  const Attachment& attachment;

 private:
  static std::deque<pcie::BusMaster> make_masters(const Context& device,
                                                  const Attachment& attachment);

  std::deque<pcie::BusMaster> masters_;
  TranslationCache atc_;
  std::optional<DeviceCache> cache_;
  HostWay::Shared shared_;
  std::deque<HostWay> host_ways_;
};

/// An engine's or the SMs' sockets to a bus interface, one for each link.
class BusClient {
 public:
  BusClient(EventQueue& events, BusInterface& bus) : attachment(bus.attachment) {
    for (std::size_t link = 0; link < attachment.links.size(); ++link)
      links.emplace_back("to_bus", events).out.bind(bus.add_client(link));
  }

  /// Makes a request whose address may be a shared_address() one for the bus, and gives its link.
  std::size_t route(pcie::BusRequest& request) const {
    const std::size_t link = attachment.link_to(request.address);
    if (const auto pasid = pasid_of(request.address)) request.pasid = *pasid;
    request.address = without_pasid(request.address);
    return link;
  }
  void submit(pcie::BusRequest request, pcie::Requester::Done done) {
    links[route(request)].submit(request, std::move(done));
  }

  const Attachment& attachment;
  std::deque<pcie::Requester> links;
};

}  // namespace uvasim
