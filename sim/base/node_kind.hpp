#pragma once

#include <cstdint>
#include <string>

#include "sim/base/settings.hpp"

namespace uvasim {

/// What a node is to the topology and to the steps. Several kinds of device may share one.
enum class NodeType : std::uint8_t {
  cpu,
  root_complex,
  iommu,
  pcie_switch,
  gpu,
  fpga,
  memory,
  external
};

/// What a platform names as a node's `type`.
struct NodeKind {
  std::string name;
  NodeType type = NodeType::gpu;
  SettingsSchema settings;
};

}  // namespace uvasim
