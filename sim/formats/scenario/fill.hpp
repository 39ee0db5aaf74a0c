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
struct Fill {
  /// Writes the buffer's bytes from `offset` on to all of `out`, which ends within the buffer.
  std::function<void(std::uint64_t offset, std::span<std::byte> out, const BufferAddresses&)>
      generate;
  std::uint64_t pointer_spacing = 0;  // if it is zero but for 8 bytes at each multiple of this
  bool is_zero = false;               // as far as is known, so fresh memory need not be touched
};

}  // namespace uvasim::scenario
