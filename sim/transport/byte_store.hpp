#pragma once

#include <cstddef>

#include "sim/base/address.hpp"

namespace uvasim {

/// Simulated memory, by pointers that hold to the end of a page and until the memory next changes.
class ByteStore {
 public:
  virtual ~ByteStore() = default;

  /// Null where there is no memory.
  virtual const std::byte* find(PhysicalAddress address) = 0;
  virtual std::byte* to_write(PhysicalAddress address) = 0;
};

}  // namespace uvasim
