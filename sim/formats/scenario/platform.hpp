#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/lookup.hpp"
#include "sim/base/node_kind.hpp"

namespace uvasim::scenario {

using uvasim::NodeType;

/// Whether the driver can give it buffers and work.
constexpr bool takes_work(NodeType type) { return type == NodeType::gpu || type == NodeType::fpga; }
constexpr bool is_device(NodeType type) { return takes_work(type) || type == NodeType::external; }

/// The settings that exist. The models declare them, and the loader checks files against them.
struct SettingsCatalogue {
  std::vector<NodeKind> nodes;
  SettingsSchema link;  // of each entry of `links`
  SettingsSchema driver;
  SettingsSchema sim;

  /// Of a kind that it has.
  const NodeKind& kind(std::string_view name) const { return *find_named(nodes, name); }
  /// Of "link", "driver" or "sim". Null for any other owner.
  const SettingsSchema* schema_for(std::string_view owner) const {
    if (owner == "link") return &link;
    if (owner == "driver") return &driver;
    return owner == "sim" ? &sim : nullptr;
  }
  /// As links declare it, or else the first kind of node that does. Null if none does.
  const SettingInfo* find_in_hardware(std::string_view path) const {
    const SettingInfo* found = find_setting(link, path);
    for (const NodeKind& each : nodes) {
      if (found == nullptr) found = find_setting(each.settings, path);
    }
    return found;
  }
};

using NodeIndex = std::size_t;

struct Node {
  std::string name;
  std::string kind;
  NodeType type = NodeType::gpu;
  std::optional<NodeIndex> parent;  // none for the CPU and the root complex
  GivenSettings settings;
  SourceLocation where;

  /// A memory node that also has a root complex and an IOMMU, like the first ones.
  bool is_socket() const { return kind == "socket"; }
};

/// A link beside the PCIe tree: between two or more devices, or between the CPU and one device.
/// Two nodes share at most one.
struct DirectLink {
  std::string name;
  std::vector<NodeIndex> between;
  GivenSettings settings;
  SourceLocation where;
};

/// A setting that comes from the user's files or options, and not from a preset.
struct UserSetting {
  std::string path;                  // as it was written
  std::vector<std::string> targets;  // the full paths on which it has the last word
};

/// A checked topology: one CPU, one root complex, one IOMMU on it, and a tree of switches,
/// devices and memory nodes below it.
struct Platform {
  std::string name;
  std::string description;
  std::vector<std::string> features;  // what the real hardware had
  std::vector<std::string> evidence;  // the designs that were measured on it
  std::vector<Node> nodes;            // in the order written
  std::vector<DirectLink> links;
  std::vector<UserSetting> by_user;  // the last one first
  GivenSettings driver;
  GivenSettings sim;
  std::vector<ResolvedSetting> by_design;  // in its order; later settings may have overridden them

  std::vector<NodeIndex> nodes_of(NodeType type) const;
  /// The GPUs, FPGAs and external devices, in the order written.
  std::vector<NodeIndex> devices() const;
  std::vector<NodeIndex> children_of(NodeIndex node) const;
  /// Nothing for a node of the first socket.
  std::optional<NodeIndex> socket_above(NodeIndex node) const;
  /// The nodes that a packet passes in the PCIe tree, both ends included.
  std::vector<NodeIndex> route(NodeIndex from, NodeIndex to) const;
};

}  // namespace uvasim::scenario
