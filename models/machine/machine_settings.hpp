#pragma once

#include <map>
#include <vector>

#include "models/driver/terms/driver_settings.hpp"
#include "models/hardware/cpu/cpu_settings.hpp"
#include "models/hardware/expander/expander.hpp"
#include "models/hardware/external/external_settings.hpp"
#include "models/hardware/fpga/fpga_settings.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "models/hardware/iommu/iommu.hpp"
#include "models/hardware/pcie/fabric.hpp"
#include "models/hardware/pcie/root_complex.hpp"
#include "sim/formats/scenario/platform.hpp"

namespace uvasim {

/// A platform's settings as the models take them.
struct MachineSettings {
  /// Throws an InputError if settings contradict each other.
  explicit MachineSettings(const scenario::Platform& platform);

  const DeviceSettings& device(scenario::NodeIndex node) const;
  std::uint64_t memory_size_of(scenario::NodeIndex device) const;
  /// Of a switch, a device or a memory node.
  const pcie::LinkSettings& link_of(scenario::NodeIndex node) const;

  SimSettings sim;
  driver::DriverSettings driver;
  cpu::CpuSettings cpu;
  pcie::RootComplexSettings root;
  IommuSettings iommu;
  std::map<scenario::NodeIndex, pcie::SwitchSettings> switches;
  std::map<scenario::NodeIndex, gpu::GpuSettings> gpus;
  std::map<scenario::NodeIndex, fpga::FpgaSettings> fpgas;
  std::map<scenario::NodeIndex, external::ExternalSettings> externals;
  std::map<scenario::NodeIndex, ExpanderSettings> expanders;
  std::vector<pcie::DirectLinkSettings> links;
};

}  // namespace uvasim
