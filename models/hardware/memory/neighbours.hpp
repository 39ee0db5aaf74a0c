#pragma once

#include "models/hardware/memory/physical_memory.hpp"
#include "sim/transport/timed_access.hpp"

namespace uvasim {

/// Memory across a link whose lines a node's caches hold like its own.
class FarMemory {
 public:
  virtual ~FarMemory() = default;

  virtual PhysicalMemory& bytes() = 0;
  /// When an access that misses those caches at `time` is complete.
  virtual Time serve(const TimedAccess& access, Time time) = 0;
};

/// A cache across a link that holds lines of a node's memory.
class FarCache {
 public:
  virtual ~FarCache() = default;

  /// Has it give up what another's access needs, and returns when that can go on.
  virtual Time snoop(const TimedAccess& access, Time time) = 0;
};

}  // namespace uvasim
