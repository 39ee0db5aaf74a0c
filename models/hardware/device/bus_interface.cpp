#include "models/hardware/device/bus_interface.hpp"

#include <algorithm>
#include <utility>

#include "models/hardware/device/shared_address.hpp"

namespace uvasim {

BusInterface::BusInterface(const Context& device, const DeviceSettings& settings, Frequency clock,
                           const Attachment& attachment)
    : events_(device.events()),
      host_link_(attachment.host_link),
      peers_(attachment.peers),
      uses_ats_(attachment.uses_ats),
      masters_(make_masters(device, attachment)),
      atc_(device / "atc", settings.atc, clock, masters_[host_link_], attachment.host_tables),
      context_(device),
      cache_settings_(settings.cache),
      clock_(clock) {
  if (!uses_ats_) return;
  device.add_holdup(Limit::tlb_misses, "misses in " + device.own("translation cache (atc)"),
                    atc_.users, [this] { return missing_.until(events_.now()); });
}

void BusInterface::join_host(MemorySystem& host, pcie::LinePath path) {
  if (cache_settings_.size > 0)
    cache_.emplace(context_ / "cache", cache_settings_, clock_, host, std::move(path));
}

std::deque<pcie::BusMaster> BusInterface::make_masters(const Context& device,
                                                       const Attachment& attachment) {
  std::deque<pcie::BusMaster> masters;
  for (const Attachment::Link& link : attachment.links) {
    masters.emplace_back(device, attachment.requester, link.settings, link.name);
  }
  return masters;
}

BusInterface::Client BusInterface::add_client() {
  ClientState& client = clients_.emplace_back();
  for (pcie::BusMaster& master : masters_) client.at_master.push_back(master.add_client());
  return clients_.size() - 1;
}

std::uint64_t BusInterface::burst_bytes(bool is_write) const {
  return masters_[host_link_].burst_bytes(is_write);
}

void BusInterface::submit(Client client, pcie::BusRequest request, pcie::BusMaster::Done done) {
  ClientState& state = clients_[client];
  const std::size_t link = peers_.child_of(request.address.value).value_or(host_link_);
  request.pasid = pasid_of(request.address);
  request.address = without_pasid(request.address);
  if (link != host_link_ || !uses_ats_) {
    send(state, link, request, std::move(done));
    return;
  }

  Waiting& waiting = state.waiting.emplace_back(Waiting{request, std::move(done)});
  ++untranslated_;
  if (atc_.latency() == Time::zero()) {
    translate(state, waiting);
  } else {
    events_.after(atc_.latency(), [this, &state, &waiting] { translate(state, waiting); });
  }
}

void BusInterface::send(const ClientState& client, std::size_t link,
                        const pcie::BusRequest& request, pcie::BusMaster::Done done) {
  if (cache_ && link == host_link_ && cache_->serves(request)) {
    events_.at(cache_->access(request), [done = std::move(done)] { done(pcie::BusStatus::done); });
  } else {
    masters_[link].submit(client.at_master[link], request, std::move(done));
  }
}

void BusInterface::translate(ClientState& client, Waiting& waiting) {
  const VirtualAddress address{waiting.request.address.value};
  if (const auto hit = atc_.look_up(waiting.request.pasid, address)) {
    settle(client, waiting, hit);
    return;
  }
  atc_.fetch(waiting.request.pasid, address, waiting.request.flow,
             [this, &client, &waiting](auto target) { settle(client, waiting, target); });
  note_waits();
}

void BusInterface::settle(ClientState& client, Waiting& waiting,
                          std::optional<PhysicalAddress> address) {
  waiting.is_settled = true;
  waiting.request.is_translated = address.has_value();
  waiting.request.address = address.value_or(waiting.request.address);

  for (; !client.waiting.empty() && client.waiting.front().is_settled; client.waiting.pop_front()) {
    Waiting& first = client.waiting.front();
    --untranslated_;
    if (first.request.is_translated) {
      send(client, host_link_, first.request, std::move(first.done));
    } else {
      events_.soon([done = std::move(first.done)] { done(pcie::BusStatus::refused_by_iommu); });
    }
  }
  note_waits();
}

void BusInterface::note_waits() {
  missing_.set(atc_.has_misses() ? untranslated_ : 0, untranslated_ + masters_[host_link_].load(),
               events_.now());
}

}  // namespace uvasim
