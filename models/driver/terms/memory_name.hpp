#pragma once

#include <array>
#include <string>

#include "models/driver/terms/hardware.hpp"

namespace uvasim::driver {

inline std::string name_on_host(MemoryKind kind) {
  constexpr std::array names{"pageable", "pinned", "managed"};
  return names.at(static_cast<std::size_t>(kind));
}

/// As a scenario's `memory` has it: "pageable", "pinned", "managed", or the name of a device or a
/// memory node.
inline std::string memory_name(const Allocation& allocation, const Hardware& hardware) {
  const AllocationRequest& request = allocation.request;
  if (allocation.owner()) return hardware.name_of(allocation.owner());
  if (request.expander) return hardware.expanders[*request.expander]->node_name;
  return name_on_host(request.kind);
}

}  // namespace uvasim::driver
