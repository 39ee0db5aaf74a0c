#pragma once

#include <cstdint>

#include "sim/base/address.hpp"
#include "sim/base/units.hpp"

namespace uvasim {

enum class AccessType : std::uint8_t {
  read,
  read_once,  // takes no place in a cache
  write,
  partial_write,  // leaves part of a sector as it was
  atomic,
};

/// An access whose data has moved already, through a pointer to the memory: only its time is
/// asked for.
struct TimedAccess {
  static constexpr std::uint8_t any_side = 255;

  PhysicalAddress address;
  std::uint32_t bytes = 0;  // with `sectors`, those that a write or an atomic brings
  AccessType type = AccessType::read;
  std::uint8_t sectors = 0;      // if not zero, the access is these sectors of one cache line
  std::uint8_t operations = 0;   // of an atomic: how many fall on the busiest word
  std::uint8_t side = any_side;  // the partition of the cache that the requester is wired to
  bool returns_data = true;      // these two are an atomic's
  bool is_floating = false;
};

/// What lies behind a cache.
class TimedMemory {
 public:
  virtual ~TimedMemory() = default;

  /// When an access that arrives at `time` is complete. Accesses come in time order.
  virtual Time serve(const TimedAccess& access, Time time) = 0;
};

}  // namespace uvasim
