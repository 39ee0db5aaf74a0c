#pragma once

#include <array>
#include <cstdint>

namespace uvasim::fpga {

/// One piece of a copy, as it lies in the host's memory. Addresses are the bus's.
struct Descriptor {
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  std::uint64_t bytes = 0;
  std::uint8_t fills = 0;  // then `value` takes the place of what is at `from`
  std::uint8_t value = 0;
  std::uint8_t is_through_stage = 0;
  std::array<std::uint8_t, 5> unused{};
};
static_assert(sizeof(Descriptor) == 32);

/// What the driver writes to start a channel.
struct Doorbell {
  std::uint64_t list = 0;  // the descriptors; the status word follows them
  std::uint32_t descriptors = 0;
  std::uint32_t channel = 0;
};

}  // namespace uvasim::fpga
