#include "tools/analysis/inspect/checks/knowledge.hpp"

#include <array>
#include <bit>
#include <utility>

namespace uvasim::inspect {

/// Of a Patricia tree.
struct Knowledge::Node {
  std::uint64_t prefix = 0;  // a leaf's party, or else the bits above `bit` that all below share
  std::uint64_t bit = 0;     // that chooses the child; zero in a leaf
  std::uint32_t time = 0;
  std::array<Tree, 2> children;

  std::size_t side_of(std::uint64_t party) const { return (party & bit) != 0 ? 1 : 0; }
  static std::uint64_t above(std::uint64_t bit, std::uint64_t party) {
    return party & ~(2 * bit - 1);
  }
};

std::uint32_t Knowledge::of(std::uint64_t party) const {
  const Node* node = root_.get();
  while (node != nullptr && node->bit != 0) node = node->children[node->side_of(party)].get();
  return node != nullptr && node->prefix == party ? node->time : 0;
}

void Knowledge::add(std::uint64_t party, std::uint32_t time) {
  if (of(party) < time) root_ = unite(root_, std::make_shared<const Node>(Node{party, 0, time}));
}

Knowledge::Tree Knowledge::unite(const Tree& a, const Tree& b) {
  if (a == nullptr || a == b) return b;
  if (a->bit < b->bit) return unite(b, a);

  Node node = *a;
  if (a->bit == b->bit && a->prefix == b->prefix) {
    if (a->bit == 0) return a->time > b->time ? a : b;
    for (const std::size_t side : {0, 1})
      node.children[side] = unite(a->children[side], b->children[side]);
    if (node.children == b->children) return b;
  } else if (a->bit > b->bit && Node::above(a->bit, b->prefix) == a->prefix) {
    Tree& child = node.children[a->side_of(b->prefix)];
    child = unite(child, b);
  } else {
    node.bit = std::bit_floor(a->prefix ^ b->prefix);
    node.prefix = Node::above(node.bit, a->prefix);
    node.children[node.side_of(a->prefix)] = a;
    node.children[node.side_of(b->prefix)] = b;
  }
  return node.children == a->children ? a : std::make_shared<const Node>(std::move(node));
}

}  // namespace uvasim::inspect
