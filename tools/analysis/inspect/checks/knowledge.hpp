#pragma once

#include <cstdint>
#include <memory>

namespace uvasim::inspect {

/// A sparse vector clock: for each of some parties, the time before which all that it did is
/// known to be over. A kernel has millions of parties, so copies share their nodes, and a union
/// costs only as much as its operands differ.
class Knowledge {
 public:
  bool empty() const { return root_ == nullptr; }
  /// Zero if nothing is known of the party.
  std::uint32_t of(std::uint64_t party) const;

  void add(std::uint64_t party, std::uint32_t time);
  void add(const Knowledge& other) {
    if (other.root_ != nullptr && other.root_ != root_) root_ = unite(root_, other.root_);
  }

 private:
  struct Node;
  using Tree = std::shared_ptr<const Node>;

  static Tree unite(const Tree& a, const Tree& b);

  Tree root_;
};

}  // namespace uvasim::inspect
