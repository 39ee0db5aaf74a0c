#include "models/hardware/device/device_cache.hpp"

#include <algorithm>
#include <utility>

namespace uvasim {
namespace {

constexpr std::uint32_t line_bytes = DeviceCacheSettings::line_bytes;

TimedAccess whole_line(std::uint64_t number, AccessType type) {
  return {{number * line_bytes}, line_bytes, type};
}

}  // namespace

DeviceCache::DeviceCache(const Context& context, const DeviceCacheSettings& settings,
                         Frequency clock, Extent host_memory, BusTarget& to_host)
    : events_(context.events()),
      host_memory_(host_memory),
      host_("lines", events_),
      latency_(settings.latency.time(clock)),
      tags_(settings.size / line_bytes, settings.ways, false),
      witness_(context) {
  host_.out.bind(to_host);
  host_.sideband.is_translated = host_.sideband.is_for_cache = true;
  counters_.add_to(context);
  context.add_statistic("write_backs", write_backs_, "Owned lines that went back to the host");
  context.add_statistic("snoops", snoops_, "Lines that the host took back for another's access");
}

Time DeviceCache::access(Payload& request) {
  host_.sideband.flow = sideband_of(request).flow;
  host_.sideband.atomic = sideband_of(request).atomic;
  if (!sideband_of(request).keeps_bytes)
    host_.move(request.is_write(), {request.get_address()}, data_of(request));
  host_.sideband.atomic.reset();

  Time done = events_.now();
  const std::uint64_t end = ceil_div(request.get_address() + request.get_data_length(), line_bytes);
  for (std::uint64_t number = request.get_address() / line_bytes; number < end; ++number) {
    done = std::max(done, use_line(number, modifies_memory(request)));
  }
  return done;
}

Time DeviceCache::use_line(std::uint64_t number, bool modifies) {
  const Time looked_up = events_.now() + latency_;
  const auto placement = tags_.place(number);
  Line& line = tags_.state(placement.slot);
  const bool is_hit = placement.hit && (line.is_owned || !modifies);
  witness_.note(latency_, "{}", is_hit ? "hit" : "miss");
  if (is_hit) {
    ++(line.filled_at > looked_up ? counters_.merged : counters_.hits);
    return std::max(looked_up, line.filled_at);
  }
  ++counters_.misses;
  if (!placement.hit && placement.evicted && line.is_owned) {
    ++write_backs_;
    host_.time_of(whole_line(*placement.evicted, AccessType::write), looked_up);
  }
  host_.sideband.answer_bytes = placement.hit ? 0 : line_bytes;
  line = {host_.time_of(whole_line(number, modifies ? AccessType::partial_write : AccessType::read),
                        looked_up),
          modifies};
  return line.filled_at;
}

void DeviceCache::snoop(Payload& payload, sc_core::sc_time& delay) {
  Sideband& sideband = sideband_of(payload);
  const bool modifies =
      sideband.timed.type != AccessType::read && sideband.timed.type != AccessType::read_once;
  const auto slot = tags_.find(payload.get_address() / line_bytes);
  if (!slot || (!modifies && !tags_.state(*slot).is_owned)) return;
  const bool was_owned = std::exchange(tags_.state(*slot).is_owned, false);
  ++snoops_;
  if (was_owned) ++write_backs_;
  if (modifies) tags_.drop(*slot);
  sideband.answer_bytes = was_owned ? line_bytes : 0;
  delay += to_systemc(latency_);
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

}  // namespace uvasim
