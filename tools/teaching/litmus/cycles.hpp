#pragma once

#include <cstdint>
#include <vector>

#include "tools/teaching/litmus/model.hpp"

namespace uvasim::litmus {

enum class Link : std::uint8_t {
  program_order,
  dependency,
  atomic,
  reads_from,
  observation,
  release_acquire,
  fence_order,
  barrier,
  coherence,
  reads_before,
  final_value,
};

struct Edge {
  std::size_t from = 0;
  std::size_t to = 0;
  Link link = Link::program_order;
};

/// A short cycle that shows the violation, edge after edge.
std::vector<Edge> cycle_of(const Execution& execution, const Orders& orders,
                           const Violation& violation);

}  // namespace uvasim::litmus
