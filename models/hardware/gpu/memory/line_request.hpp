#pragma once

#include <cstdint>

#include "sim/base/address.hpp"
#include "sim/base/units.hpp"
#include "sim/ptx/simt/lanes.hpp"
#include "sim/transport/timed_access.hpp"

namespace uvasim::gpu {

/// What an SM asks of the memory beyond its L1 cache.
struct LineRequest {
  enum class Purpose : std::uint8_t {
    time,          // the data has moved already
    fill,          // the same, and L1 keeps the line
    await_fill,    // asks nothing: follows the fill that it waits for
    act_at_home,   // the data moves when the request is served, so in time order
    leave_device,  // `index` is the transfer's
  };

  PhysicalAddress line;
  Cycle departure = 0;
  std::uint32_t index = 0;  // of the access in flight
  simt::LaneMask lanes = 0;
  std::uint16_t sm = 0;
  std::uint16_t l1_slot = 0;  // or, to act at home, its ticket among the uses of translations
  Purpose purpose = Purpose::time;
  AccessType type = AccessType::read;
  std::uint8_t sectors = 0;
  std::uint8_t bytes = 0;  // that a store brings
};
static_assert(sizeof(LineRequest) == 32);

}  // namespace uvasim::gpu
