#pragma once

#include <cstdint>

#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/common/journal.hpp"
#include "models/hardware/device/device_settings.hpp"
#include "models/hardware/memory/cache_tags.hpp"
#include "models/hardware/memory/extent.hpp"
#include "sim/transport/memory_port.hpp"

namespace uvasim {

/// A device's write-back cache of the host's memory, in the manner of CXL.cache. A line is shared
/// for reading or owned for writing, and the host takes it back when another needs it. Like every
/// cache here it holds only tags: the bytes move at once, and so are always coherent.
class DeviceCache {
 public:
  DeviceCache(const Context& context, const DeviceCacheSettings& settings, Frequency clock,
              Extent host_memory, BusTarget& to_host);

  bool serves(const Payload& request) const {
    return host_memory_.contains({request.get_address()}, request.get_data_length());
  }
  /// Returns when the request is complete.
  Time access(Payload& request);
  /// For one line. It is declined unless the cache has something to give up.
  void snoop(Payload& payload, sc_core::sc_time& delay);

 private:
  struct Line {
    Time filled_at{};
    bool is_owned = false;
  };

  Time use_line(std::uint64_t number, bool modifies);

  EventQueue& events_;
  Extent host_memory_;
  MemoryPort host_;
  Time latency_;
  CacheTags<Line> tags_;
  Witness witness_;
  HitCounters counters_;
  Counter write_backs_ = 0;
  Counter snoops_ = 0;
};

}  // namespace uvasim
