#include "sim/formats/scenario/machine/topology.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <numeric>

#include "sim/base/lookup.hpp"

namespace uvasim::scenario {
namespace {

using Topology = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS>;
/// An edge for each pair of nodes that a link joins. A set of edges refuses a second one.
using DirectTopology = boost::adjacency_list<boost::setS, boost::vecS, boost::undirectedS,
                                             boost::no_property, const DirectLink*>;

template <class Test>
std::vector<NodeIndex> nodes_that(const std::vector<Node>& nodes, Test test) {
  std::vector<NodeIndex> found;
  for (NodeIndex index = 0; index < nodes.size(); ++index) {
    if (test(nodes[index])) found.push_back(index);
  }
  return found;
}

Topology topology_of(const Platform& platform) {
  Topology topology(platform.nodes.size());
  for (NodeIndex index = 0; index < platform.nodes.size(); ++index) {
    if (const auto parent = platform.nodes[index].parent) boost::add_edge(index, *parent, topology);
  }
  for (const NodeIndex cpu : platform.nodes_of(NodeType::cpu)) {
    boost::add_edge(cpu, platform.nodes_of(NodeType::root_complex).at(0), topology);
  }
  return topology;
}

/// Each node's next hop towards `goal`. The goal, and a node that cannot reach it, has itself.
std::vector<NodeIndex> next_hops(const Platform& platform, NodeIndex goal) {
  std::vector<NodeIndex> hops(platform.nodes.size());
  std::iota(hops.begin(), hops.end(), 0);
  std::vector<boost::default_color_type> colours(hops.size());
  boost::queue<NodeIndex> queue;
  boost::breadth_first_search(
      topology_of(platform), goal, queue,
      boost::make_bfs_visitor(boost::record_predecessors(hops.data(), boost::on_tree_edge())),
      colours.data());
  return hops;
}

NodeIndex only_node_of(NodeType type, std::string_view kind, const Platform& platform,
                       const SourceLocation& platform_at) {
  const std::vector<NodeIndex> found = platform.nodes_of(type);
  if (found.empty()) {
    throw InputError(platform_at, "the platform needs a node of type {}", kind);
  }
  if (found.size() > 1) {
    throw InputError(platform.nodes[found[1]].where,
                     "a platform has one node of type {}, and this one has '{}' already", kind,
                     platform.nodes[found[0]].name);
  }
  return found.front();
}

NodeIndex read_parent(const Yaml& name, const Node& child, const Platform& platform) {
  const std::string rule = fmt::format("the parent of '{}' must be the root complex", child.name);
  if (child.type == NodeType::iommu || child.is_socket())
    return read_node(name, platform, {NodeType::root_complex}, rule + ", but");
  if (const NodeIndex named = read_node(name, platform); platform.nodes[named].is_socket())
    return named;
  return read_node(name, platform, {NodeType::root_complex, NodeType::pcie_switch},
                   rule + ", a socket or a switch, but");
}

/// For a node that the root does not reach, and whose ancestors therefore repeat.
[[noreturn]] void refuse_circle(NodeIndex node, const Platform& platform,
                                const std::vector<const Yaml*>& parents) {
  const auto parent_of = [&](NodeIndex index) {
    return platform.nodes[index].parent.value_or(index);
  };
  for (std::size_t step = 0; step < platform.nodes.size(); ++step) node = parent_of(node);
  std::string circle = platform.nodes[node].name;
  NodeIndex member = node;
  do {
    member = parent_of(member);
    circle += " -> " + platform.nodes[member].name;
  } while (member != node);
  parents[node]->fail("the parents go round in a circle that never reaches the root: " + circle);
}

std::vector<NodeIndex> read_ends(const LinkEnds& written, const Platform& platform) {
  std::vector<NodeIndex> ends;
  for (const Yaml* name : written.names) {
    if (contains(name->text(), "*")) {
      for (const NodeIndex device : platform.devices()) {
        const Node& node = platform.nodes[device];
        if (takes_work(node.type) && !is_among(device, ends) &&
            fnmatch(name->text().c_str(), node.name.c_str(), 0) == 0)
          ends.push_back(device);
      }
      continue;
    }
    const NodeIndex end = read_node(*name, platform, {NodeType::cpu, NodeType::gpu, NodeType::fpga},
                                    "a link joins GPUs, FPGAs or the CPU, but");
    if (is_among(end, ends)) name->fail("'{}' is on this link already", name->text());
    ends.push_back(end);
  }
  if (ends.size() < 2)
    written.list->fail("a link is between two or more nodes, such as [gpu0, gpu1]");
  for (const Yaml* name : written.names) {
    if (name->text() != platform.nodes[platform.nodes_of(NodeType::cpu).front()].name) continue;
    if (ends.size() > 2)
      name->fail("a link with the CPU has exactly one device; give each device a link of its own");
    if (platform.socket_above(ends[0]) || platform.socket_above(ends[1]))
      name->fail("a link with the CPU ends at the first socket, so its device must be below that");
  }
  return ends;
}

}  // namespace

void connect_nodes(Platform& platform, const std::vector<const Yaml*>& parents,
                   const SourceLocation& platform_at) {
  only_node_of(NodeType::cpu, "cpu", platform, platform_at);
  const NodeIndex root =
      only_node_of(NodeType::root_complex, "root_complex", platform, platform_at);
  only_node_of(NodeType::iommu, "iommu", platform, platform_at);

  for (NodeIndex index = 0; index < platform.nodes.size(); ++index) {
    Node& node = platform.nodes[index];
    if (!has_parent(node.type)) continue;
    if (parents[index] == nullptr) {
      throw InputError(node.where, "'{}' needs a 'parent', such as '{}'", node.name,
                       platform.nodes[root].name);
    }
    node.parent = read_parent(*parents[index], node, platform);
  }

  const std::vector<NodeIndex> hops = next_hops(platform, root);
  for (NodeIndex index = 0; index < hops.size(); ++index) {
    if (hops[index] == index && index != root) refuse_circle(index, platform, parents);
  }
}

void connect_links(Platform& platform, const std::vector<LinkEnds>& ends) {
  DirectTopology topology(platform.nodes.size());
  for (std::size_t index = 0; index < platform.links.size(); ++index) {
    DirectLink& link = platform.links[index];
    link.between = read_ends(ends[index], platform);
    for (const NodeIndex one : link.between) {
      for (const NodeIndex other : link.between) {
        if (one >= other) continue;
        const auto [edge, is_new] = boost::add_edge(one, other, &link, topology);
        if (is_new) continue;
        ends[index].list->fail("'{}' and '{}' share the link '{}' already, and can have only one",
                               platform.nodes[one].name, platform.nodes[other].name,
                               topology[edge]->name);
      }
    }
  }
}

NodeIndex read_node(const Yaml& name, const Platform& platform) {
  for (NodeIndex index = 0; index < platform.nodes.size(); ++index) {
    if (platform.nodes[index].name == name.text()) return index;
  }
  name.fail("the platform '{}' has no node '{}'{}", platform.name, name.text(),
            suggest_one_of(name.text(), names_of(platform.nodes)));
}

NodeIndex read_node(const Yaml& name, const Platform& platform,
                    std::initializer_list<NodeType> types, std::string_view rule) {
  const NodeIndex index = read_node(name, platform);
  if (is_among(platform.nodes[index].type, types)) return index;
  name.fail("{} '{}' has type {}", rule, name.text(), platform.nodes[index].kind);
}

std::vector<NodeIndex> Platform::nodes_of(NodeType type) const {
  return nodes_that(nodes, [&](const Node& node) { return node.type == type; });
}

std::vector<NodeIndex> Platform::devices() const {
  return nodes_that(nodes, [](const Node& node) { return is_device(node.type); });
}

std::vector<NodeIndex> Platform::children_of(NodeIndex node) const {
  return nodes_that(nodes, [&](const Node& child) { return child.parent == node; });
}

std::optional<NodeIndex> Platform::socket_above(NodeIndex node) const {
  std::optional<NodeIndex> above = nodes[node].parent;
  while (above && !nodes[*above].is_socket()) above = nodes[*above].parent;
  return above;
}

std::vector<NodeIndex> Platform::route(NodeIndex from, NodeIndex to) const {
  const std::vector<NodeIndex> hops = next_hops(*this, to);
  std::vector<NodeIndex> passed{from};
  while (hops.at(passed.back()) != passed.back()) passed.push_back(hops[passed.back()]);
  return passed;
}

}  // namespace uvasim::scenario
