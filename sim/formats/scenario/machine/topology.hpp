#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "sim/formats/scenario/input/yaml.hpp"
#include "sim/formats/scenario/platform.hpp"

namespace uvasim::scenario {

constexpr bool has_parent(NodeType type) {
  return type != NodeType::cpu && type != NodeType::root_complex;
}

/// Gives each node the parent that `parents` names for it, and checks that they form one tree.
void connect_nodes(Platform& platform, const std::vector<const Yaml*>& parents,
                   const SourceLocation& platform_at);

/// A link's `between`, and those of its items that count.
struct LinkEnds {
  const Yaml* list = nullptr;
  std::vector<const Yaml*> names;
};

/// Gives each link the nodes that `ends` lists for it, and checks that no two nodes share two.
void connect_links(Platform& platform, const std::vector<LinkEnds>& ends);

/// The node that `name` names.
NodeIndex read_node(const Yaml& name, const Platform& platform);
/// The same, if it has one of `types`. Otherwise the message goes on from `rule`, such as
/// "expected a GPU, but".
NodeIndex read_node(const Yaml& name, const Platform& platform,
                    std::initializer_list<NodeType> types, std::string_view rule);

}  // namespace uvasim::scenario
