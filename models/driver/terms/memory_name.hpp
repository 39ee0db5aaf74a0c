#pragma once

#include <array>
#include <string>

#include "models/driver/terms/hardware.hpp"

namespace uvasim::driver {

/// As a scenario's `memory` has it: "pageable", "pinned", "managed", or the name of a device or a
/// memory node.
inline std::string memory_name(const Allocation& allocation, const Hardware& hardware) {
  const AllocationRequest& request = allocation.request;
  if (allocation.owner()) return hardware.name_of(allocation.owner());
  if (request.expander) return hardware.expanders[*request.expander]->node_name;
  constexpr std::array on_host{"pageable", "pinned", "managed"};
  return on_host.at(static_cast<std::size_t>(request.kind));
}

}  // namespace uvasim::driver
