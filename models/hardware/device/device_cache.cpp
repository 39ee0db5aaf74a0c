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
                         Frequency clock, MemorySystem& host, pcie::LinePath path)
    : events_(context.events()),
      host_(host),
      path_(std::move(path)),
      latency_(settings.latency.time(clock)),
      tags_(settings.size / line_bytes, settings.ways, false),
      witness_(context) {
  host.add_far_cache(*this);
  counters_.add_to(context);
  context.add_statistic("write_backs", write_backs_, "Owned lines that went back to the host");
  context.add_statistic("snoops", snoops_, "Lines that the host took back for another's access");
}

Time DeviceCache::access(const pcie::BusRequest& request) {
  move_data(request);
  path_.note(request.flow);
  host_.users.note(request.flow);
  Time done = events_.now();
  const std::uint64_t end = ceil_div(request.address.value + request.data.size(), line_bytes);
  for (std::uint64_t number = request.address.value / line_bytes; number < end; ++number) {
    done = std::max(done, use_line(number, request.is_write || request.atomic));
  }
  return done;
}

void DeviceCache::move_data(const pcie::BusRequest& request) {
  PhysicalMemory& bytes = host_.bytes();
  if (request.atomic) {
    bytes.update(request.atomic->atomic, request.address, request.data.data(),
                 request.atomic->expected.data());
  } else if (request.is_write) {
    bytes.write(request.address, request.data);
  } else {
    bytes.read(request.address, request.data);
  }
}

Time DeviceCache::use_line(std::uint64_t number, bool modifies) {
  const Time looked_up = events_.now() + latency_;
  const auto placement = tags_.place(number);
  Line& line = tags_.state(placement.slot);
  const bool is_hit = placement.hit && (line.is_owned || !modifies);
  if (witness_) witness_.note(latency_, "{}", is_hit ? "hit" : "miss");
  if (is_hit) {
    ++(line.filled_at > looked_up ? counters_.merged : counters_.hits);
    return std::max(looked_up, line.filled_at);
  }
  ++counters_.misses;
  if (!placement.hit && placement.evicted && line.is_owned) {
    ++write_backs_;
    host_.time_of(whole_line(*placement.evicted, AccessType::write),
                  path_.up(line_bytes, looked_up), this);
  }
  // The cores drop the line even for a read, so that their next write of it reaches the snoop.
  host_.snoop({number * line_bytes}, line_bytes);
  const AccessType type = modifies ? AccessType::partial_write : AccessType::read;
  const Time at_host = host_.time_of(whole_line(number, type), path_.up(0, looked_up), this);
  line = {path_.down(placement.hit ? 0 : line_bytes, at_host), modifies};
  return line.filled_at;
}

Time DeviceCache::snoop(const TimedAccess& access, Time time) {
  const bool modifies = access.type != AccessType::read && access.type != AccessType::read_once;
  Time done = time;
  const std::uint64_t end = ceil_div(access.address.value + access.bytes, line_bytes);
  for (std::uint64_t number = access.address.value / line_bytes; number < end; ++number) {
    const auto slot = tags_.find(number);
    if (!slot || (!modifies && !tags_.state(*slot).is_owned)) continue;
    const bool was_owned = std::exchange(tags_.state(*slot).is_owned, false);
    ++snoops_;
    if (was_owned) ++write_backs_;
    if (modifies) tags_.drop(*slot);
    done = std::max(done, path_.up(was_owned ? line_bytes : 0, path_.down(0, time) + latency_));
  }
  return done;
}

}  // namespace uvasim
