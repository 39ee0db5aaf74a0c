#include "models/machine/machine_settings.hpp"

#include "models/machine/simulation.hpp"

namespace uvasim {

namespace {

scenario::SettingsCatalogue collect_settings() {
  std::vector<NodeKind> kinds{
      {"cpu", NodeType::cpu, schema_of<cpu::CpuSettings>()},
      {"root_complex", NodeType::root_complex, schema_of<pcie::RootComplexSettings>()},
      {"iommu", NodeType::iommu, schema_of<IommuSettings>()},
      {"switch", NodeType::pcie_switch, schema_of<pcie::SwitchSettings>()},
      {"memory", NodeType::memory, schema_of<ExpanderSettings>()},
      {"socket", NodeType::memory, schema_of<SocketSettings>()}};
  for (const auto& [name, kind] : device_kinds()) kinds.push_back({name, kind.type, kind.schema()});
  std::ranges::stable_sort(kinds, {}, &NodeKind::type);
  return {.nodes = std::move(kinds),
          .link = schema_of<pcie::DirectLinkSettings>(),
          .driver = schema_of<driver::DriverSettings>(),
          .sim = schema_of<SimSettings>()};
}

/// Blames whichever of the two was set last.
[[noreturn]] void refuse_sharing_without_translation(const scenario::Platform& platform) {
  const GivenSettings& iommu = platform.nodes[platform.nodes_of(NodeType::iommu).front()].settings;
  const GivenSetting& mode = iommu.values.at("mode");
  const GivenSetting& sharing = platform.driver.values.at("share_page_tables");
  throw InputError(mode.order > sharing.order ? mode.where : sharing.where,
                   "{}.mode = {} contradicts driver.share_page_tables, which the design svm sets: "
                   "devices reach a process's page table only through an IOMMU that translates",
                   iommu.owner, std::get<std::string>(mode.value));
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
      case NodeType::memory:
        if (platform.nodes[index].is_socket()) {
          const auto socket = read_settings<SocketSettings>(given);
          expanders[index] = socket.local;
          socket_links[index] = socket.link.hop(1);
        } else {
          expanders[index] = read_settings<ExpanderSettings>(given);
        }
        break;
      default: devices[index] = device_kinds().at(platform.nodes[index].kind).plan(given);
    }
  }
  for (const scenario::DirectLink& link : platform.links) {
    links.push_back(read_settings<pcie::DirectLinkSettings>(link.settings));
  }
  if (driver.share_page_tables && iommu.mode < IommuMode::translate)
    refuse_sharing_without_translation(platform);
}

const pcie::LinkSettings& MachineSettings::link_of(scenario::NodeIndex node) const {
  if (expanders.contains(node)) return expanders.at(node).link;
  return switches.contains(node) ? switches.at(node).link : devices.at(node).settings.link;
}

}  // namespace uvasim
