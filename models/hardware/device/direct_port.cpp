#include "models/hardware/device/direct_port.hpp"

#include "models/hardware/device/shared_address.hpp"

namespace uvasim {

DirectPort::DirectPort(EventQueue& events, MemorySystem& memory, BusInterface& bus)
    : events_(events), bus_(bus), own_(memory.extent()) {
  for (std::size_t number = 0; number <= 2 * bus.attachment.links.size(); ++number) {
    BusTarget& target = number == 0 ? memory.add_port() : bus.add_client((number - 1) / 2);
    MemoryPort& port = ports_.emplace_back("untimed", events);
    port.out.bind(target);
    port.sideband.may_decline = port.sideband.is_untimed = true;
    port.on_withdrawn = [this, number](auto first, auto last) {
      on_withdrawn(number == 0, first, last);
    };
  }
}

bool DirectPort::is_cached(PhysicalAddress address) const {
  return bus_.cache() != nullptr && !is_own(address) &&
         bus_.attachment.link_to(address) == bus_.attachment.host_link;
}

MemoryPort& DirectPort::port_for(PhysicalAddress address) {
  if (is_own(address)) return ports_.front();
  const std::optional<Pasid> pasid = pasid_of(address);
  MemoryPort& port = ports_[2 * bus_.attachment.link_to(address) + (pasid ? 2 : 1)];
  if (port.sideband.pasid != pasid) {
    port.sideband.pasid = pasid;
    port.forget_grants();
  }
  return port;
}

MemoryPort::Granted DirectPort::find(PhysicalAddress address, bool is_write, bool will_fill) {
  MemoryPort& port = port_for(address);
  port.sideband.will_fill = will_fill;
  return port.grant(without_pasid(address), is_write);
}

void DirectPort::warm(PhysicalAddress address, std::size_t bytes) {
  constexpr unsigned after_a_small_grant = 256;
  if (bus_.attachment.uses_ats || bus_.cache() != nullptr) return;
  if (unwarmed_ > 0) return void(--unwarmed_);
  MemoryPort& port = port_for(address);
  const bool was_granted = port.has_grant(without_pasid(address), false);
  const std::span<std::byte> granted = port.grant(without_pasid(address), false).bytes;
  fetch_early(granted.data(), std::min(bytes, granted.size()));
  if (!was_granted && granted.size() <= base_page_size) unwarmed_ = after_a_small_grant;
}

void DirectPort::tell(PhysicalAddress address, std::uint32_t bytes, bool is_write,
                      std::uint32_t repeats, Flow flow) {
  MemoryPort& port = port_for(address);
  port.sideband.flow = flow;
  port.sideband.repeats = repeats;
  port.time_of({without_pasid(address), bytes, is_write ? AccessType::write : AccessType::read},
               events_.now());
  port.sideband.repeats = 1;
}

void DirectPort::hold(const TimedAccess& lines) {
  MemoryPort& port = ports_.front();
  port.sideband.flow = Flow::kernel;
  port.sideband.is_for_cache = true;
  port.time_of(lines, events_.now());
  port.sideband.is_for_cache = false;
}

bool DirectPort::transfer(const pcie::BusRequest& request) {
  MemoryPort& port = port_for(request.address);
  port.sideband.flow = request.flow;
  port.sideband.atomic = request.atomic;
  port.sideband.keeps_bytes = request.keeps_bytes;
  port.transfer(request.is_write, without_pasid(request.address), request.data, events_.now());
  port.sideband.atomic.reset();
  return port.was_served();
}

}  // namespace uvasim
