#pragma once

#include <cstdint>

#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/device/device_settings.hpp"
#include "models/hardware/memory/cache_tags.hpp"
#include "models/hardware/memory/memory_system.hpp"
#include "models/hardware/pcie/bus_master.hpp"
#include "models/hardware/pcie/line_path.hpp"

namespace uvasim {

/// A device's write-back cache of the host's memory, in the manner of CXL.cache. A line is shared
/// for reading or owned for writing, and the host takes it back when another needs it. Like every
/// cache here it holds only tags: the bytes move at once, and so are always coherent.
class DeviceCache : private FarCache {
 public:
  DeviceCache(const Context& context, const DeviceCacheSettings& settings, Frequency clock,
              MemorySystem& host, pcie::LinePath path);

  bool serves(const pcie::BusRequest& request) const {
    return request.message == Message::none &&
           host_.bytes().contains(request.address, request.data.size());
  }
  /// Returns when the request is complete.
  Time access(const pcie::BusRequest& request);

 private:
  struct Line {
    Time filled_at{};
    bool is_owned = false;
  };

  void move_data(const pcie::BusRequest& request);
  Time use_line(std::uint64_t number, bool modifies);
  Time snoop(const TimedAccess& access, Time time) override;

  EventQueue& events_;
  MemorySystem& host_;
  pcie::LinePath path_;
  Time latency_;
  CacheTags<Line> tags_;
  Witness witness_;
  HitCounters counters_;
  Counter write_backs_ = 0;
  Counter snoops_ = 0;
};

}  // namespace uvasim
