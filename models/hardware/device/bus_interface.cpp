#include "models/hardware/device/bus_interface.hpp"

namespace uvasim {

BusInterface::BusInterface(const sc_core::sc_module_name& name, const Context& device,
                           const DeviceSettings& settings, Frequency clock, const Attachment& place)
    : sc_module(name),
      attachment(place),
      masters_(make_masters(device, place)),
      atc_(device / "atc", settings.atc, clock, to_host().add_client(), place.host_tables),
      shared_{device.events(), to_host(), place.uses_ats ? &atc_ : nullptr} {
  if (place.is_coherent && settings.cache.size > 0) {
    shared_.cache = &cache_.emplace(device / "cache", settings.cache, clock, place.host_memory,
                                    to_host().add_client());
  }
  if (!place.uses_ats) return;
  device.add_wait(Limit::tlb_misses, "misses in " + device.own("translation cache (atc)"),
                  atc_.users, shared_.missing);
}

std::deque<pcie::BusMaster> BusInterface::make_masters(const Context& device,
                                                       const Attachment& attachment) {
  std::deque<pcie::BusMaster> masters;
  for (const Attachment::Link& link : attachment.links) {
    masters.emplace_back(sc_core::sc_gen_unique_name("master"), device, attachment.requester,
                         link.settings, link.name);
  }
  return masters;
}

BusTarget& BusInterface::add_client(std::size_t link) {
  BusTarget& at_master = masters_[link].add_client();
  if (link != attachment.host_link || (shared_.atc == nullptr && !cache_)) return at_master;
  return host_ways_.emplace_back(shared_, at_master).in;
}

}  // namespace uvasim
