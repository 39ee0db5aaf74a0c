
#include "sim/ptx/assembler.hpp"
#include "sim/ptx/timing/recipes.hpp"

namespace uvasim::ptx {
namespace {

/// Whether `block` is a lone jump that the block before it branches over.
bool is_bypassed_jump(const Function& function, std::uint32_t block) {
  const Operation& jump = function.blocks[block].front();
  if (block == 0 || jump.effect != Effect::branch || jump.guard) return false;
  if (jump.targets[0] == block) return false;  // an endless loop
  const Operation& before = function.blocks[block - 1].back();
  return before.effect == Effect::branch && before.guard && before.targets[0] == block + 1;
}

/// Whether the branch that ends `block` skips so little that the assembler would predicate it.
bool becomes_predication(const Function& function, std::uint32_t block) {
  const Operation& branch = function.blocks[block].back();
  if (branch.effect != Effect::branch || branch.targets[0] <= block) return false;
  std::size_t skipped = 0;
  for (std::uint32_t inside = block + 1; inside < branch.targets[0]; ++inside) {
    for (const Operation& operation : function.blocks[inside]) {
      const bool loops = !operation.targets.empty() && operation.targets[0] <= inside;
      skipped += recipe_for(operation, false).size();
      if (skipped > assembler::longest_predicated || loops || operation.effect == Effect::call ||
          operation.effect == Effect::barrier) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

std::string_view branch_recipe(const Function& function, std::uint32_t block) {
  if (is_bypassed_jump(function, block)) return "";
  const bool guarded = function.blocks[block].back().guard.has_value();
  const bool bypasses = block + 1 < function.blocks.size() && is_bypassed_jump(function, block + 1);
  if (!becomes_predication(function, bypasses ? block + 1 : block)) return "B";
  return guarded ? "U" : "";
}

std::vector<bool> find_guards(const Function& function) {
  std::vector<bool> guards(function.registers.size());
  function.for_each_operation([&](const Operation& operation) {
    if (operation.guard && operation.guard->is_register()) guards[operation.guard->index] = true;
    if (operation.is("vote") && operation.sources[0].is_register()) {
      guards[operation.sources[0].index] = true;
    }
  });
  return guards;
}

std::vector<bool> find_rejoining_blocks(const Function& function, const FlowGraph& graph,
                                        const Uniformity& uniformity) {
  const std::vector<std::uint32_t> joins = immediate_post_dominators(function, graph);
  std::vector<bool> rejoins(graph.size());
  for (std::uint32_t block = 0; block < graph.size(); ++block) {
    const Operation& branch = function.blocks[block].back();
    if (branch.targets.empty() || joins[block] == graph.size() || uniformity.holds_for(branch) ||
        function.blocks[joins[block]].front().effect == Effect::exit) {
      continue;
    }
    if (branch.effect != Effect::branch || branch_recipe(function, block) == "B") {
      rejoins[joins[block]] = true;
    }
  }
  return rejoins;
}

}  // namespace uvasim::ptx
