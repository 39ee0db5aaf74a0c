#include "models/hardware/memory/memory_system.hpp"

#include <algorithm>
#include <utility>
#include "sim/base/spread.hpp"

namespace uvasim {
namespace {

// Enough for a few devices to map 16 TiB each in large pages, or terabytes in small ones.
constexpr std::uint64_t table_bytes = 16 * GiB;
// For so long after another's access, a GPU's lines are not served ahead of their time.
constexpr Time sharing_time = 1us;
constexpr std::uint64_t widest_line = 128;
constexpr std::uint32_t lines_remembered = 2048;

}  // namespace

std::uint64_t MemorySystem::span_of(std::uint64_t size) {
  return round_up(size, PhysicalMemory::chunk_bytes) + table_bytes;
}

MemorySystem::MemorySystem(const sc_core::sc_module_name& name, const Context& owner,
                           PhysicalAddress base, const Parts& parts)
    : sc_module(name),
      usable_size(parts.memory.size),
      storage(base, span_of(usable_size)),
      table_frames(base.value + storage.size() - table_bytes, table_bytes),
      events_(owner.events()),
      users_(owner.node_users()),
      witness_(owner),
      device_read_(parts.device_read),
      line_bytes_(parts.format.line_bytes),
      turn_time_(parts.memory.latency.time(parts.clock) +
                 (parts.cache ? parts.cache->latency.time(parts.clock) : Time::zero())),
      dram_(owner / "memory", parts.memory, parts.clock) {
  if (parts.cache) {
    cache_.emplace(owner / parts.cache_name, *parts.cache, parts.format, parts.clock,
                   static_cast<TimedMemory&>(*this));
    if (parts.cache->keeps_tables)
      cache_->keep({base + (storage.size() - table_bytes), table_bytes});
  }
  storage.on_moved = [this](PhysicalAddress start, std::uint64_t bytes) {
    for (BusTarget& port : ports_) port.invalidate_pointers(start.value, start.value + bytes - 1);
  };
  owner.add_holdup(Limit::dram_bandwidth, owner.own("DRAM bandwidth"), users_,
                   [this] { return in_channels_; });
}

BusTarget& MemorySystem::add_port() {
  BusTarget& port = ports_.emplace_back(
      "port", events_,
      [this, index = ports_.size()](Payload& payload) { take_request(ports_[index], payload); });
  port.on_blocking_call = [this](auto&... call) { serve_blocking(call...); };
  port.on_debug = std::bind_front(&MemorySystem::serve_debug, this);
  port.on_pointer_request = std::bind_front(&MemorySystem::grant_pointer, this);
  if (&port == &ports_.front()) return port;
  port.way_on = [this](Payload& payload) {
    const bool is_beyond = beyond_ != nullptr && !storage.contains({payload.get_address()});
    return BusTarget::Way{is_beyond ? &beyond_->out : nullptr, payload.get_address()};
  };
  return port;
}

Time MemorySystem::serve(const TimedAccess& access, Time time) {
  if (beyond_ == nullptr || storage.contains(access.address)) return dram_.serve(access, time);
  return beyond_->time_of(access, time);
}

void MemorySystem::take_request(BusTarget& port, Payload& payload) {
  port.accept();
  Sideband& sideband = sideband_of(payload);
  const Time now = events_.now();
  const Time done = transfer(payload, sideband, now);
  // The burst's last packet is served as long after its arrival as the first.
  sideband.tail = done + std::max(sideband.tail - now, Time::zero());
  events_.at(payload.is_write() ? sideband.tail : done,
             [&port, &payload] { port.respond(payload); });
}

void MemorySystem::serve_blocking(Payload& payload, sc_core::sc_time& delay) {
  Sideband& sideband = sideband_of(payload);
  const Time now = events_.now();
  if (sideband.may_decline) {
    if (!sideband.is_untimed && is_used_by_others(sideband, now)) return;
    if (sideband.is_trial) {
      sideband.retry_at = Time::max();
      return;
    }
  }
  const Time time = sideband.accepted = now + from_systemc(delay);
  delay = to_systemc(transfer(payload, sideband, time) - now);
}

// The cache and DRAM keep "busy until" times. So a line that is served ahead of its time would
// hold up whoever comes before that.
bool MemorySystem::is_used_by_others(const Sideband& sideband, Time now) const {
  return now < shared_until_ || sideband.requester != last_kernel_;
}

Time MemorySystem::transfer(Payload& payload, Sideband& sideband, Time time) {
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
  if (sideband.flow != Flow::passing) users_.note(sideband.flow);
  if (moves_no_bytes(payload)) {
    if (sideband.is_untimed && sideband.is_for_cache && cache_) cache_->hold(sideband.timed);
    // A kernel's share of DRAM depends on the caches, and so comes from its samples.
    if (sideband.is_untimed && sideband.flow != Flow::kernel)
      dram_.count(payload.is_write(), std::uint64_t{sideband.timed.bytes} * sideband.repeats);
    if (sideband.is_untimed) return time;
    if (sideband.flow != Flow::passing) shared_until_ = time + sharing_time;
    if (sideband.is_for_cache && others_ != nullptr) others_->drop(sideband.timed);
    return time_of(sideband.timed, sideband, time);
  }
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND) return time;
  if (payload.get_byte_enable_ptr() != nullptr) {
    payload.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    return time;
  }
  if (!storage.contains({payload.get_address()}, payload.get_data_length())) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return time;
  }

  const TimedAccess access = move_data(payload, sideband);
  if (access.type != device_read_ && others_ != nullptr) others_->drop(access);
  if (sideband.is_untimed) return time;
  if (sideband.flow != Flow::kernel ||
      std::exchange(last_kernel_, sideband.requester) != sideband.requester)
    shared_until_ = time + sharing_time;
  if (witness_ && sideband.sent != Time::zero()) [[unlikely]] {
    witness_.note({}, "its {} holds {:#x} at offset {:#x}",
                  storage.base().value == 0 ? "memory" : "BAR", payload.get_address(),
                  payload.get_address() - storage.base().value);
  }
  // Few accesses may all wait for one channel, while the mean over the channels shows DRAM as idle.
  const Time before = dram_.occupied();
  const Time done = sideband.flow == Flow::kernel && access.type == AccessType::read_once
                        ? read_in_turn(access, sideband, time)
                        : time_of(access, sideband, time);
  in_channels_ += std::min(dram_.occupied() - before, done - time) /
                  std::max<std::int64_t>(sideband.under_way, 1);
  return done;
}

// What takes no place in the cache has no fill for others to join, so a line's readers queue. The
// cache and DRAM are asked at the read's own time, which keeps their requests in order.
inline Time MemorySystem::read_in_turn(const TimedAccess& access, const Sideband& sideband,
                                       Time time) {
  if (lines_read_.empty()) lines_read_.resize(lines_remembered);
  const std::uint64_t number = access.address.value / line_bytes_;
  LineRead& last = lines_read_[spread(number, lines_remembered)];
  const Time done = time_of(access, sideband, time);
  const bool queues = last.number == number && last.done > time;
  last = {number, queues ? std::max(done, last.done + std::min(done - time, turn_time_)) : done};
  return last.done;
}

inline Time MemorySystem::time_of(const TimedAccess& access, const Sideband& sideband, Time time) {
  if (others_ != nullptr) time = others_->recall(access, sideband, time);
  return cache_ ? cache_->serve(access, time) : serve(access, time);
}

inline TimedAccess MemorySystem::move_data(Payload& payload, const Sideband& sideband) {
  const PhysicalAddress address{payload.get_address()};
  const std::span data = data_of(payload);
  const std::uint32_t length = payload.get_data_length();
  if (const std::optional<AtomicRequest>& atomic = sideband.atomic) {
    simt::MemoryAccess& warp = *atomic->access;
    for_each_bit(sideband.keeps_bytes ? 0 : atomic->lanes, [&](unsigned lane) {
      storage.update(warp.atomic,
                     address.page_start(widest_line) + warp.addresses[lane] % widest_line,
                     warp.data_of(lane), warp.expected_of(lane));
    });
    if (atomic->operand_bytes > 0) return {address, length, AccessType::atomic, 0, 1};
    return {address, length, payload.is_write() ? AccessType::write : device_read_};
  }
  if (payload.is_write()) {
    if (!sideband.keeps_bytes) storage.write(address, data);
    return {address, length, AccessType::write};
  }
  if (!sideband.keeps_bytes) storage.read(address, data);
  return {address, length, device_read_};
}

unsigned MemorySystem::serve_debug(Payload& payload) {
  if (is_snoop(payload) && others_ != nullptr) others_->drop(sideband_of(payload).timed);
  if (payload.get_command() == tlm::TLM_IGNORE_COMMAND ||
      !storage.contains({payload.get_address()}, payload.get_data_length()))
    return 0;
  return move_data(payload, sideband_of(payload)).bytes;
}

bool MemorySystem::grant_pointer(Payload& payload, tlm::tlm_dmi& dmi) {
  const PhysicalAddress start =
      PhysicalAddress{payload.get_address()}.page_start(PhysicalMemory::chunk_bytes);
  if (!storage.contains(start)) return false;
  const bool is_writable = payload.is_write() || storage.is_plain(start);
  const std::byte* first = !is_writable                     ? storage.to_read(start)
                           : sideband_of(payload).will_fill ? storage.to_fill(start)
                                                            : storage.to_write(start);
  dmi.set_dmi_ptr(reinterpret_cast<unsigned char*>(const_cast<std::byte*>(first)));
  dmi.set_start_address(start.value);
  dmi.set_end_address(start.value + PhysicalMemory::chunk_bytes - 1);
  is_writable ? dmi.allow_read_write() : dmi.allow_read();
  return true;
}

}  // namespace uvasim
