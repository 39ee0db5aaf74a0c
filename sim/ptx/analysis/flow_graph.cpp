#include "sim/ptx/analysis/flow_graph.hpp"

#include <algorithm>
#include <utility>

namespace uvasim::ptx {

std::vector<std::uint32_t> walk_from(std::uint32_t root, const Edges& edges,
                                     std::vector<bool>& seen) {
  std::vector<std::uint32_t> order;
  std::vector<std::pair<std::uint32_t, std::size_t>> stack{{root, 0}};
  seen[root] = true;
  while (!stack.empty()) {
    const std::uint32_t node = stack.back().first;
    const std::size_t edge = stack.back().second++;
    if (edge == edges[node].size()) {
      order.push_back(node);
      stack.pop_back();
    } else if (const std::uint32_t next = edges[node][edge]; !seen[next]) {
      seen[next] = true;
      stack.emplace_back(next, 0);
    }
  }
  return order;
}

FlowGraph::FlowGraph(const Function& function)
    : successors(function.blocks.size()),
      predecessors(function.blocks.size()),
      innermost_loop(function.blocks.size()) {
  for (std::uint32_t block = 0; block < size(); ++block) {
    const Operation& last = function.blocks[block].back();
    successors[block] = last.targets;
    if (last.guard || !ends_block(last.effect)) successors[block].push_back(block + 1);
    for (const std::uint32_t next : successors[block]) {
      predecessors[next].push_back(block);
      for (std::uint32_t inside = next; inside <= block; ++inside) {
        std::optional<Loop>& loop = innermost_loop[inside];
        if (!loop || loop->last - loop->first > block - next) loop = Loop{next, block};
      }
    }
  }
}

std::vector<std::uint32_t> immediate_post_dominators(const Function& function,
                                                     const FlowGraph& graph) {
  const std::uint32_t exit = graph.size();
  Edges forward(exit);
  Edges backward(exit + 1);
  for (std::uint32_t block = 0; block < exit; ++block) {
    for (const std::uint32_t next : graph.successors[block]) {
      // A failed assertion must not keep the other lanes apart.
      const Operation& last = function.blocks[next].back();
      if (last.effect == Effect::trap && !last.guard) continue;
      forward[block].push_back(next);
      backward[next].push_back(block);
    }
  }

  // The blocks without successors lead to the exit. So does the last block of each endless loop.
  std::vector<bool> seen(exit + 1);
  std::vector<std::uint32_t> order;
  for (const bool endless : {false, true}) {
    for (std::uint32_t block = exit; block-- > 0;) {
      if (seen[block] || (!endless && !forward[block].empty())) continue;
      forward[block].push_back(exit);
      for (const std::uint32_t next : walk_from(block, backward, seen)) order.push_back(next);
    }
  }
  std::vector<std::uint32_t> rank(exit + 1, exit);
  for (std::uint32_t place = 0; place < exit; ++place) rank[order[place]] = place;
  std::ranges::reverse(order);

  constexpr std::uint32_t unknown = no_instruction;
  std::vector<std::uint32_t> dominator(exit + 1, unknown);
  dominator[exit] = exit;
  const auto common = [&](std::uint32_t a, std::uint32_t b) {
    while (a != b) (rank[a] < rank[b] ? a : b) = dominator[rank[a] < rank[b] ? a : b];
    return a;
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const std::uint32_t block : order) {
      std::uint32_t nearest = unknown;
      for (const std::uint32_t next : forward[block]) {
        if (dominator[next] != unknown) nearest = nearest == unknown ? next : common(nearest, next);
      }
      changed |= std::exchange(dominator[block], nearest) != nearest;
    }
  }
  return dominator;
}

}  // namespace uvasim::ptx
