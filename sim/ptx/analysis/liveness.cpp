#include "sim/ptx/analysis/liveness.hpp"

#include <algorithm>

namespace uvasim::ptx {
namespace {

/// Over all blocks, of the values that are live into each. The passes' memory grows with it.
constexpr std::size_t max_live_entries = 1 << 24;

}  // namespace

References references_of(const Function& function) {
  References references;
  for (const BasicBlock& block : function.blocks) {
    std::vector<Reference>& list = references.emplace_back();
    for (const Operation& operation : block) {
      operation.for_each_register_read([&](std::uint32_t value) { list.push_back({value}); });
      for (const Operand& result : operation.results) {
        list.push_back({result.index,
                        operation.guard ? Reference::Kind::guarded_write : Reference::Kind::write});
      }
    }
  }
  return references;
}

Liveness::Liveness(const FlowGraph& graph, const References& references, std::size_t value_count)
    : on_entry(graph.size()), on_exit(graph.size()) {
  std::vector<std::vector<std::uint32_t>> reads_first(value_count);  // blocks, by value
  std::vector<std::vector<std::uint32_t>> writes(value_count);
  for (std::uint32_t block = 0; block < graph.size(); ++block) {
    for (const auto& [value, kind] : references[block]) {
      const bool written = !writes[value].empty() && writes[value].back() == block;
      if (written || kind == Reference::Kind::guarded_write) continue;
      (kind == Reference::Kind::read ? reads_first : writes)[value].push_back(block);
    }
  }

  const auto add = [](std::vector<std::uint32_t>& values, std::uint32_t value) {
    if (!values.empty() && values.back() == value) return false;
    values.push_back(value);
    return true;
  };
  std::size_t entries = 0;
  for (std::uint32_t value = 0; value < value_count; ++value) {
    std::vector<std::uint32_t>& pending = reads_first[value];
    while (!pending.empty()) {
      const std::uint32_t block = pending.back();
      pending.pop_back();
      if (!add(on_entry[block], value)) continue;
      if (++entries > max_live_entries) {
        throw InputError({}, "this kernel keeps too many registers live across too many branches");
      }
      for (const std::uint32_t earlier : graph.predecessors[block]) {
        if (add(on_exit[earlier], value) && !std::ranges::binary_search(writes[value], earlier)) {
          pending.push_back(earlier);
        }
      }
    }
  }
}

}  // namespace uvasim::ptx
