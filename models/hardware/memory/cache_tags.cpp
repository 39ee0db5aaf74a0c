#include "models/hardware/memory/cache_tags.hpp"

namespace uvasim {

void CacheSettings::declare(SettingsDeclarer& declarer) {
  declarer.size("size", size, {KiB, 16 * GiB}, "Capacity, rounded down to whole sets");
  declarer.count("ways", ways, {1, 16}, "Lines in a set");
  declarer.latency("latency", latency, "From a load to the use of its result, on a hit");
  declarer.require(size >= std::uint64_t{ways} * 128, {"size", "ways"},
                   "a cache needs at least 128 bytes for each way");
}

}  // namespace uvasim
