#include "sim/transport/memory_port.hpp"

#include <algorithm>

namespace uvasim {

MemoryPort::MemoryPort(const char* name, EventQueue& events)
    : out(name, events,
          {.on_invalidate = [this](auto first, auto last) { forget_grants(first, last); }}) {
  payload_.set_byte_enable_length(1);
}

Time MemoryPort::transfer(bool is_write, PhysicalAddress address, std::span<std::byte> data,
                          Time time) {
  aim(payload_, is_write, address, data);
  payload_.set_byte_enable_ptr(nullptr);
  return out.transport(payload_, time);
}

void MemoryPort::move(bool is_write, PhysicalAddress address, std::span<std::byte> data) {
  aim(payload_, is_write, address, data);
  payload_.set_byte_enable_ptr(nullptr);
  out.socket->transport_dbg(payload_);
}

void MemoryPort::aim_snoop(const TimedAccess& access) {
  aim_without_bytes(access);
  payload_.set_command(tlm::TLM_IGNORE_COMMAND);
  sideband.message = Message::snoop;
}

Time MemoryPort::snoop(const TimedAccess& access, Time time) {
  aim_snoop(access);
  const Time done = out.transport(payload_, time);
  return is_declined(payload_) ? time : done;
}

void MemoryPort::snoop_at_once(const TimedAccess& access) {
  aim_snoop(access);
  out.socket->transport_dbg(payload_);
}

void MemoryPort::write(PhysicalAddress address, std::span<std::byte> data) {
  const Grant& grant = grant_for(address, false);
  if (!grant.is_writable) return move(true, address, data);
  std::ranges::copy(data, grant.at(address));
}

const MemoryPort::Grant& MemoryPort::ask_for_grant(PhysicalAddress address, bool is_write) {
  if (last_grant_ == 0) grants_.assign(kept_grants, {});
  last_grant_ = kept_grants - 1;
  Grant& kept = grants_[address.value / grant_span & last_grant_];
  const std::size_t page = address.value / (4 * KiB) % kept_pages;
  if (!small_grants_.empty() && small_grants_[page].serves(address, is_write))
    return kept = small_grants_[page];

  aim(payload_, is_write, address, {});
  tlm::tlm_dmi dmi;
  if (!out.socket->get_direct_mem_ptr(payload_, dmi)) return kept = {address.value};
  // No more of it is kept than an invalidation will look for in this place.
  kept.start =
      std::max<std::uint64_t>(dmi.get_start_address(), round_down(address.value, grant_span));
  kept.bytes = std::min<std::uint64_t>(dmi.get_end_address(), address.value | (grant_span - 1)) -
               kept.start + 1;
  kept.first =
      reinterpret_cast<std::byte*>(dmi.get_dmi_ptr()) + (kept.start - dmi.get_start_address());
  kept.is_writable = dmi.is_write_allowed();
  if (kept.bytes == grant_span) return kept;
  small_grants_.resize(kept_pages);
  return small_grants_[page] = kept;
}

void MemoryPort::forget_grants(std::uint64_t first, std::uint64_t last) {
  if (on_withdrawn) on_withdrawn(first, last);
  small_grants_.clear();
  if (first / grant_span == last / grant_span) {
    grants_[first / grant_span & last_grant_] = {};
  } else {
    std::ranges::fill(grants_, Grant());
  }
}

}  // namespace uvasim
