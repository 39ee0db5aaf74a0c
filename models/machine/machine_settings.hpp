#pragma once

#include <map>
#include <vector>

#include "models/cpu/cpu_settings.hpp"
#include "models/driver/driver_settings.hpp"
#include "models/expander/expander.hpp"
#include "models/external/external_settings.hpp"
#include "models/fpga/fpga_settings.hpp"
#include "models/gpu/gpu_settings.hpp"
#include "models/iommu/iommu.hpp"
#include "models/pcie/fabric.hpp"
#include "models/pcie/root_complex.hpp"
#include "sim/scenario/platform.hpp"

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
