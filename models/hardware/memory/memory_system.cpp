#include "models/hardware/memory/memory_system.hpp"

#include <algorithm>
#include <span>

namespace uvasim {
namespace {

// Enough for a few devices to map 16 TiB each in large pages, or terabytes in small ones.
constexpr std::uint64_t table_bytes = 16 * GiB;

}  // namespace

std::uint64_t MemorySystem::span_of(std::uint64_t size) {
  return round_up(size, PhysicalMemory::chunk_bytes) + table_bytes;
}

MemorySystem::MemorySystem(const sc_core::sc_module_name& name, const Context& owner,
                           PhysicalAddress base, const Parts& parts)
    : sc_module(name),
      bus("bus", owner.events(), [this](Payload& payload) { serve_bus(payload); }),
      users(owner.node_users()),
      events_(owner.events()),
      witness_(owner),
      usable_size_(parts.memory.size),
      bytes_(base, span_of(usable_size_)),
      table_frames_(base.value + bytes_.size() - table_bytes, table_bytes),
      device_read_(parts.device_read),
      port_("port", events_),

      dram_("dram", owner / "memory", parts.memory, parts.clock) {
  if (parts.cache) {
    cache_.emplace("cache", owner / parts.cache_name, *parts.cache, parts.format, parts.clock);
    cache_->dram.socket.bind(dram_.socket);
    if (parts.cache->keeps_tables) cache_->keep_from(base + (bytes_.size() - table_bytes));
  }
  port_.socket.bind(cache_ ? cache_->socket : dram_.socket);
  owner.add_holdup(Limit::dram_bandwidth, owner.own("DRAM bandwidth"), users,
                   [this] { return in_channels_; });
}

// Few accesses may all wait for one channel, while the mean over the channels shows DRAM as idle.
Time MemorySystem::time_among(std::uint64_t under_way, const TimedAccess& access) {
  const Time now = events_.now();
  const Time before = dram_.occupied();
  const Time done = time_of(access, now);
  in_channels_ += std::min(dram_.occupied() - before, done - now) /
                  static_cast<std::int64_t>(std::max<std::uint64_t>(under_way, 1));
  return done;
}

void MemorySystem::serve_bus(Payload& payload) {
  bus.accept();
  Sideband& sideband = sideband_of(payload);
  users.note(sideband.flow);
  Time& tail = sideband.tail;
  const Time now = events_.now();
  Time done = now;
  if (sideband.message != Message::none) {
    if (listener_) listener_(payload);
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  } else if (bytes_.contains({payload.get_address()}, payload.get_data_length())) {
    if (witness_) [[unlikely]] {
      witness_.note({}, "its {} holds {:#x} at offset {:#x}",
                    bytes_.base().value == 0 ? "memory" : "BAR", payload.get_address(),
                    payload.get_address() - bytes_.base().value);
    }
    done = time_among(sideband.under_way, move_data(payload));
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  } else {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
  // The burst's last packet is served as long after its arrival as the first.
  tail = done + std::max(tail - now, Time::zero());
  events_.at(payload.is_write() ? tail : done, [this, &payload] { bus.respond(payload); });
}

TimedAccess MemorySystem::move_data(Payload& payload) {
  const PhysicalAddress address{payload.get_address()};
  const std::uint32_t length = payload.get_data_length();
  const std::span data(reinterpret_cast<std::byte*>(payload.get_data_ptr()), length);
  if (modifies_memory(payload)) snoop(address, length);

  if (const auto& request = sideband_of(payload).atomic) {
    bytes_.update(request->atomic, address, data.data(), request->expected.data());
    return {address, length, AccessType::atomic, 0, 1};
  }
  if (payload.is_write()) {
    bytes_.write(address, data);
    return {address, length, AccessType::write};
  }
  bytes_.read(address, data);
  return {address, length, device_read_};
}

}  // namespace uvasim
