#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/ptx/analysis/flow_graph.hpp"

namespace uvasim::ptx {

/// One use of a value: of a PTX register, or of an entry of the scoreboard.
struct Reference {
  enum class Kind : std::uint8_t { read, write, guarded_write };

  std::uint32_t value = 0;
  Kind kind = Kind::read;
};

/// By block, in order. An instruction's reads come before its writes.
using References = std::vector<std::vector<Reference>>;

References references_of(const Function& function);

/// By block, the values that a thread may yet read. Being a thread's, this holds however a warp
/// diverges, as long as each lane of a register stays that lane's own.
struct Liveness {
  /// Throws an InputError, without a place, if they would take too much memory.
  Liveness(const FlowGraph& graph, const References& references, std::size_t value_count);

  std::vector<std::vector<std::uint32_t>> on_entry;
  std::vector<std::vector<std::uint32_t>> on_exit;
};

/// Gives values that are never live together the same place. Each width has places of its own.
struct Allocation {
  /// The `pinned` values keep their places throughout.
  Allocation(const FlowGraph& graph, const References& references, std::span<const Width> widths,
             std::span<const Operand> pinned);

  std::vector<std::uint32_t> places;  // by value
  std::array<std::uint32_t, 3> counts{};
};

}  // namespace uvasim::ptx
