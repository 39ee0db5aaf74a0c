#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "models/driver/terms/hardware.hpp"
#include "models/machine/machine_settings.hpp"
#include "sim/base/result/result.hpp"

namespace uvasim {

/// The hardware of a platform, with its sockets bound.
class Machine {
 public:
  Machine(Environment& environment, const scenario::Platform& platform,
          const MachineSettings& settings, std::size_t threads);

  driver::Hardware hardware();
  std::vector<LinkUse> link_use() const;
  /// What the first GPU that runs a kernel is at.
  std::string describe_progress() const;
  /// Added up over those that run.
  double share_of_kernels_done() const;

 private:
  using NodeIndex = scenario::NodeIndex;

  struct NamedLink {
    std::string name;
    std::string description;
    std::unique_ptr<pcie::Link> link;
  };

  Context context_of(NodeIndex node) const;
  NodeIndex only(scenario::NodeType type) const { return platform_.nodes_of(type).front(); }
  std::vector<NodeIndex> linked_children_of(NodeIndex node) const;
  std::size_t port_of(NodeIndex node) const;
  pcie::Switch& router_of(NodeIndex node);
  pcie::LinkEnd end_at(NodeIndex node) const;
  std::size_t root_port_count() const;
  /// The root complex, or the further socket that the node is below.
  NodeIndex root_above(NodeIndex node) const;
  std::size_t devices_below(NodeIndex root) const;
  void add_socket(NodeIndex node, Expander& memory);

  /// Has the routers on the way send the node's BAR to it.
  void route_to(NodeIndex node);
  Attachment attach(NodeIndex device);
  void add_direct_links(NodeIndex device, Attachment& attachment) const;
  void connect_to_parent(NodeIndex node, BusInitiator& requests_up, BusTarget& requests_down);
  void connect_direct_link(std::size_t index, std::size_t& next_root_port);
  pcie::Link& add_link(NamedLink named, const Context& context, const pcie::LinkSettings& settings,
                       const pcie::LinkEnd& parent, const pcie::LinkEnd& child);

  Environment& environment_;
  const scenario::Platform& platform_;
  const MachineSettings& settings_;
  NodeIndex cpu_node_;
  NodeIndex root_node_;
  std::map<NodeIndex, Extent> bars_;
  cpu::Cpu cpu_;
  pcie::RootComplex root_;
  Iommu iommu_;
  std::vector<std::unique_ptr<Expander>> expanders_;
  std::map<NodeIndex, std::unique_ptr<Socket>> sockets_;
  std::map<NodeIndex, std::unique_ptr<pcie::Switch>> switches_;
  std::map<NodeIndex, std::unique_ptr<Device>> devices_;
  std::vector<std::unique_ptr<pcie::Fabric>> fabrics_;
  std::vector<NamedLink> links_;
};

}  // namespace uvasim
