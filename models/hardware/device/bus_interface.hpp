#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "models/hardware/device/device_cache.hpp"
#include "models/hardware/device/translation_cache.hpp"
#include "models/hardware/pcie/bar_map.hpp"
#include "models/hardware/pcie/bus_master.hpp"

namespace uvasim {

/// Where a device sits in the machine.
struct Attachment {
  struct Link {
    std::string name;
    pcie::LinkSettings settings;  // for PCIe, limited by the links above
  };

  RequesterId requester = 0;
  PhysicalAddress bar;
  std::vector<Link> links;    // PCIe first
  std::size_t host_link = 0;  // the way to every address that is not in `peers`
  pcie::BarMap peers;         // which link leads straight to which BAR
  bool is_coherent = false;   // with the CPU, over the host link
  bool uses_ats = false;      // it can, and the IOMMU translates
  HostTables host_tables;
};

/// All of a device's ways out. It picks the link for each request, and with ATS translates the
/// address first. A client's requests leave in order.
class BusInterface {
 public:
  using Client = std::size_t;

  BusInterface(const Context& device, const DeviceSettings& settings, Frequency clock,
               const Attachment& attachment);

  Client add_client();
  std::uint64_t burst_bytes(bool is_write) const;
  std::uint32_t tags() const { return masters_[host_link_].tags(); }
  WaitClock& tag_waits() { return masters_[host_link_].tag_waits(); }
  /// The address may be a shared_address().
  void submit(Client client, pcie::BusRequest request, pcie::BusMaster::Done done);

  /// Gives it its cache, if the settings have one. `path` is its coherent link.
  void join_host(MemorySystem& host, pcie::LinePath path);

  BusInitiator& out(std::size_t link) { return masters_[link].out; }
  TranslationCache& atc() { return atc_; }

 private:
  struct Waiting {
    pcie::BusRequest request;
    pcie::BusMaster::Done done;
    bool is_settled = false;
  };
  struct ClientState {
    std::vector<pcie::BusMaster::Client> at_master;
    std::deque<Waiting> waiting;
  };

  static std::deque<pcie::BusMaster> make_masters(const Context& device,
                                                  const Attachment& attachment);
  void send(const ClientState& client, std::size_t link, const pcie::BusRequest& request,
            pcie::BusMaster::Done done);
  void translate(ClientState& client, Waiting& waiting);
  void settle(ClientState& client, Waiting& waiting, std::optional<PhysicalAddress> address);
  void note_waits();

  EventQueue& events_;
  std::size_t host_link_;
  pcie::BarMap peers_;
  bool uses_ats_;
  std::deque<pcie::BusMaster> masters_;
  TranslationCache atc_;
  Context context_;
  DeviceCacheSettings cache_settings_;
  Frequency clock_;
  std::optional<DeviceCache> cache_;
  std::deque<ClientState> clients_;
  std::uint64_t untranslated_ = 0;  // of all clients
  ShareClock missing_;
};

}  // namespace uvasim
