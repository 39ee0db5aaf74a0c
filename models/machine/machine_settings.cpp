#include "models/machine/machine_settings.hpp"

#include <fmt/format.h>

#include "models/machine/simulation.hpp"

namespace uvasim {

using scenario::NodeType;

namespace {

scenario::SettingsCatalogue collect_settings() {
  return {.nodes = {{NodeType::cpu, schema_of<cpu::CpuSettings>()},
                    {NodeType::root_complex, schema_of<pcie::RootComplexSettings>()},
                    {NodeType::iommu, schema_of<IommuSettings>()},
                    {NodeType::pcie_switch, schema_of<pcie::SwitchSettings>()},
                    {NodeType::gpu, schema_of<gpu::GpuSettings>()},
                    {NodeType::fpga, schema_of<fpga::FpgaSettings>()},
                    {NodeType::memory, schema_of<ExpanderSettings>()},
                    {NodeType::external, schema_of<external::ExternalSettings>()}},
          .link = schema_of<pcie::DirectLinkSettings>(),
          .driver = schema_of<driver::DriverSettings>(),
          .sim = schema_of<SimSettings>()};
}

/// Blames whichever of the two was set last.
[[noreturn]] void refuse_sharing_without_translation(const scenario::Platform& platform) {
  const GivenSettings& iommu = platform.nodes[platform.nodes_of(NodeType::iommu).front()].settings;
  const GivenSetting& mode = iommu.values.at("mode");
  const GivenSetting& sharing = platform.driver.values.at("share_page_tables");
  throw InputError(
      mode.order > sharing.order ? mode.where : sharing.where,
      fmt::format("{}.mode = {} contradicts driver.share_page_tables, which the design svm sets: "
                  "devices reach a process's page table only through an IOMMU that translates",
                  iommu.owner, std::get<std::string>(mode.value)));
}

scenario::SettingsCatalogue& collected_settings() {
  static scenario::SettingsCatalogue catalogue = collect_settings();
  return catalogue;
}

}  // namespace

const scenario::SettingsCatalogue& settings_catalogue() { return collected_settings(); }

void renew_settings_catalogue() { collected_settings() = collect_settings(); }

MachineSettings::MachineSettings(const scenario::Platform& platform)
    : sim(read_settings<SimSettings>(platform.sim)),
      driver(read_settings<driver::DriverSettings>(platform.driver)) {
  for (scenario::NodeIndex index = 0; index < platform.nodes.size(); ++index) {
    const GivenSettings& given = platform.nodes[index].settings;
    switch (platform.nodes[index].type) {
      case NodeType::cpu: cpu = read_settings<cpu::CpuSettings>(given); break;
      case NodeType::root_complex: root = read_settings<pcie::RootComplexSettings>(given); break;
      case NodeType::iommu: iommu = read_settings<IommuSettings>(given); break;
      case NodeType::pcie_switch:
        switches[index] = read_settings<pcie::SwitchSettings>(given);
        break;
      case NodeType::gpu: gpus[index] = read_settings<gpu::GpuSettings>(given); break;
      case NodeType::memory: expanders[index] = read_settings<ExpanderSettings>(given); break;
      case NodeType::fpga: fpgas[index] = read_settings<fpga::FpgaSettings>(given); break;
      case NodeType::external:
        externals[index] = read_settings<external::ExternalSettings>(given);
        break;
    }
  }
  for (const scenario::DirectLink& link : platform.links) {
    links.push_back(read_settings<pcie::DirectLinkSettings>(link.settings));
  }
  if (driver.share_page_tables && iommu.mode < IommuMode::translate)
    refuse_sharing_without_translation(platform);
}

const DeviceSettings& MachineSettings::device(scenario::NodeIndex node) const {
  if (gpus.contains(node)) return gpus.at(node);
  if (externals.contains(node)) return externals.at(node);
  return fpgas.at(node);
}

std::uint64_t MachineSettings::memory_size_of(scenario::NodeIndex device) const {
  if (gpus.contains(device)) return gpus.at(device).memory.size;
  return fpgas.contains(device) ? fpgas.at(device).memory.size : 0;
}

const pcie::LinkSettings& MachineSettings::link_of(scenario::NodeIndex node) const {
  if (expanders.contains(node)) return expanders.at(node).link;
  return switches.contains(node) ? switches.at(node).link : device(node).link;
}

}  // namespace uvasim
