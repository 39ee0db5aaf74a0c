#pragma once

#include <map>
#include <vector>

#include "models/driver/terms/driver_settings.hpp"
#include "models/hardware/cpu/cpu_settings.hpp"
#include "models/hardware/device/device_kinds.hpp"
#include "models/hardware/expander/expander.hpp"
#include "models/hardware/iommu/iommu.hpp"
#include "models/hardware/pcie/fabric.hpp"
#include "models/hardware/pcie/root_complex.hpp"
#include "models/machine/socket.hpp"
#include "sim/formats/scenario/platform.hpp"

namespace uvasim {

/// A platform's settings as the models take them.
struct MachineSettings {
  /// Throws an InputError if settings contradict each other.
  explicit MachineSettings(const scenario::Platform& platform);

  /// Of a switch, a device or a memory node.
  const pcie::LinkSettings& link_of(scenario::NodeIndex node) const;

  SimSettings sim;
  driver::DriverSettings driver;
  cpu::CpuSettings cpu;
  pcie::RootComplexSettings root;
  IommuSettings iommu;
  std::map<scenario::NodeIndex, pcie::SwitchSettings> switches;
  std::map<scenario::NodeIndex, DevicePlan> devices;
  std::map<scenario::NodeIndex, ExpanderSettings> expanders;  // a socket's memory too
  std::map<scenario::NodeIndex, pcie::LinkSettings> socket_links;
  std::vector<pcie::DirectLinkSettings> links;
};

}  // namespace uvasim
