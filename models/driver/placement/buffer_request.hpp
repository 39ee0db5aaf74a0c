#pragma once

#include <optional>
#include <string>
#include <vector>

#include "models/driver/terms/allocation.hpp"

namespace uvasim::driver {

/// What a workload wants of a buffer's memory.
enum class Memory : std::uint8_t {
  pageable,
  pinned,
  managed,
  mirrored,
  device,
  // The design decides the rest.
  by_design,
  shared_at_once,  // likewise, but never mirrored, since its users do not take turns
  for_cards,       // what their driver would map: pinned, unless they can share pageable memory
  device_of_pair,  // the two ends of copies that the workload makes itself
  host_of_pair,
};

struct BufferRequest {
  std::string name;
  std::uint64_t bytes = 0;
  Memory memory = Memory::by_design;
  Side device;                          // its owner, or else the device that is to use it first
  std::optional<std::size_t> expander;  // the memory node for pinned memory
  std::optional<std::uint64_t> page_size;
  std::vector<DeviceId> cards;  // which must be able to address it, if it is pinned
  bool is_internal = false;
  bool watches_writes = false;  // so that it can tell whether a kernel has written it
};

}  // namespace uvasim::driver
