#pragma once

#include <string>
#include <vector>

#include "models/hardware/memory/extent.hpp"
#include "models/hardware/pcie/bar_map.hpp"
#include "models/hardware/pcie/link_settings.hpp"
#include "models/hardware/translation/host_tables.hpp"

namespace uvasim {

/// Where a device sits in the machine.
struct Attachment {
  struct Link {
    std::string name;
    pcie::LinkSettings settings;  // for PCIe, limited by the links above
  };

  RequesterId requester = 0;
  PhysicalAddress bar;
  std::vector<Link> links;    // PCIe first
  std::size_t host_link = 0;  // the way to every address that is not in `peers`
  pcie::BarMap peers;         // which link leads straight to which BAR
  bool is_coherent = false;   // with the CPU, over the host link
  bool uses_ats = false;      // it can, and the IOMMU translates
  Extent host_memory;
  HostTables host_tables;
  std::size_t socket = 0;

  std::size_t link_to(PhysicalAddress address) const {
    return peers.child_of(address.value).value_or(host_link);
  }
};

}  // namespace uvasim
