#pragma once

#include <cstdint>

#include "sim/base/address.hpp"

namespace uvasim {

/// Adjacent bytes of a memory or of the bus.
struct Extent {
  PhysicalAddress address;
  std::uint64_t bytes = 0;

  bool contains(PhysicalAddress start, std::uint64_t length = 1) const {
    return start - address < bytes && length <= bytes - (start - address);
  }
};

}  // namespace uvasim
