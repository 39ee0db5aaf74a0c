#pragma once

#include <functional>
#include <optional>

#include "models/hardware/translation/page_table.hpp"
#include "sim/transport/sideband.hpp"

namespace uvasim {

/// The tables through which the IOMMU would translate one device's requests.
struct HostTables {
  using OnUnmap = std::function<void(SpaceId, VirtualAddress, std::uint64_t bytes)>;

  /// A process's, or else the device's domain.
  std::function<const PageTable&(std::optional<Pasid>)> find;
  /// Has a walker told when pages leave the domain, which may be long before they are invalidated.
  std::function<void(OnUnmap)> watch;
};

}  // namespace uvasim
