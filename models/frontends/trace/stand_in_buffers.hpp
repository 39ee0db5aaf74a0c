#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "models/driver/placement/placement.hpp"

namespace uvasim::frontend {

/// Memory for a profile's copies, which have no addresses. Each takes the next bytes of a ring, so
/// that it does not find the last one's in a cache or a TLB.
class StandInBuffers {
 public:
  StandInBuffers(driver::Placement& placement, std::uint64_t largest, std::uint64_t total)
      : placement_(placement), largest_(largest), total_(total) {}

  /// `device` counts only for a device's memory.
  Task<driver::Pointer> take(driver::Memory kind, driver::DeviceId device, std::uint64_t bytes);

 private:
  struct Ring {
    driver::AllocationPtr allocation;
    std::uint64_t next = 0;
  };

  driver::Placement& placement_;
  std::uint64_t largest_;
  std::uint64_t total_;
  std::map<std::pair<driver::Memory, driver::DeviceId>, Ring> rings_;
};

}  // namespace uvasim::frontend
