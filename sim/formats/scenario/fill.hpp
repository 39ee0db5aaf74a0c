#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>

#include "sim/formats/scenario/steps.hpp"

namespace uvasim::scenario {

/// Gives the CPU's address of a buffer, which linked data stores.
using BufferAddresses = std::function<std::uint64_t(BufferIndex)>;

/// A buffer's first contents. Any range can be asked for, in any order, so that it can be written
/// page by page straight into simulated memory.
class Fill {
 public:
  virtual ~Fill() = default;

  /// Writes the buffer's bytes from `offset` on to all of `out`, which ends within the buffer.
  virtual void generate(std::uint64_t offset, std::span<std::byte> out,
                        const BufferAddresses& address_of) const = 0;

  /// For a fill that is zero but for 8 bytes at each multiple of this; otherwise 0.
  virtual std::uint64_t pointer_spacing() const { return 0; }

  /// True if every byte is known to be zero, so that fresh memory need not be touched.
  virtual bool is_zero() const { return false; }
};

}  // namespace uvasim::scenario
