#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/ptx/operations/operation.hpp"

namespace uvasim::ptx {

using Edges = std::vector<std::vector<std::uint32_t>>;

/// Marks `root` and all that it reaches and `seen` lacks, and returns them in postorder.
std::vector<std::uint32_t> walk_from(std::uint32_t root, const Edges& edges,
                                     std::vector<bool>& seen);

/// The edges between a function's blocks. Lanes that return or exit follow none.
struct FlowGraph {
  /// The blocks from a backward branch's target to the branch. Every cycle lies within these.
  struct Loop {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    bool contains(std::uint32_t block) const { return first <= block && block <= last; }
  };

  explicit FlowGraph(const Function& function);

  std::uint32_t size() const { return static_cast<std::uint32_t>(successors.size()); }
  bool in_loop(std::uint32_t block) const { return innermost_loop[block].has_value(); }

  Edges successors;
  Edges predecessors;
  std::vector<std::optional<Loop>> innermost_loop;
};

/// For each block, the first that all paths from it reach, where lanes that diverge there can
/// join again. It is graph.size() if they meet only by leaving the function.
std::vector<std::uint32_t> immediate_post_dominators(const Function& function,
                                                     const FlowGraph& graph);

}  // namespace uvasim::ptx
