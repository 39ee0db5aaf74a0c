#include "sim/ptx/analysis/taint.hpp"

#include <algorithm>
#include <utility>
#include "sim/ptx/analysis/usage.hpp"

namespace uvasim::ptx {
namespace {

constexpr ParameterSet unknown_pointer = PointerUses::unknown;
// Among origins, this bit has another meaning than among uses.
constexpr ParameterSet variable_address = PointerUses::rebuilt;
constexpr ParameterSet every_parameter = ~ParameterSet{0};

class PointerOrigins {
 public:
  explicit PointerOrigins(const Function& function) : origins_(function.registers.size()) {
    for (const Operand& operand : function.interface) origins_[operand.index] = unknown_pointer;
    function.settle(origins_, [&](const Operation& operation, const Operand& result) {
      return origins_[result.index] | of_result(operation, result);
    });
  }

  ParameterSet of(const Operand& operand) const {
    if (operand.kind == Operand::Kind::parameter) return parameter_at(operand.value);
    if (operand.kind == Operand::Kind::image_address ||
        operand.kind == Operand::Kind::shared_address) {
      return variable_address;
    }
    if (operand.kind == Operand::Kind::constant && bytes_of(operand.type) == 8) {
      return unknown_pointer;
    }
    return operand.is_register() ? origins_[operand.index] : 0;
  }

 private:
  ParameterSet of_result(const Operation& operation, const Operand& result) const {
    if (result.width == Width::predicate) return 0;
    if (accesses_memory(operation.effect) || operation.effect == Effect::call) {
      return result.width == Width::double_word ? unknown_pointer : 0;
    }
    // Two words from anywhere may be the halves of a pointer.
    ParameterSet origins =
        operation.is("mov") && operation.sources.size() > 1 ? unknown_pointer : 0;
    for (std::size_t index = 0; index < operation.sources.size(); ++index) {
      // What is loaded and then scaled is an index.
      const bool scaled =
          index < 2 && (operation.is("shl") || operation.opcode->cost == Cost::multiply);
      origins |= of(operation.sources[index]) & (scaled ? ~unknown_pointer : every_parameter);
    }
    return origins;
  }

  std::vector<ParameterSet> origins_;
};

/// Where a tensor map lies among the parameters, if that is plain. It starts with its pointer.
std::optional<std::uint64_t> parameter_of_map(const Operation& copy, const Usage& usage) {
  Operand base = copy.sources[0];
  std::uint64_t address = copy.sources[1].value;
  if (const Operation* writer = usage.sole_writer(base); writer != nullptr && writer->is("cvta")) {
    base = writer->sources[0];
    address += writer->offset;
  }
  address += base.value;
  if (!base.is_immediate() || space_of_address(address) != StateSpace::param) return std::nullopt;
  return address - window_of(StateSpace::param);
}

void add_bulk_uses(const Operation& copy, const PointerOrigins& origins, const Usage& usage,
                   PointerUses& uses) {
  const ParameterSet origin = origins.of(copy.sources[0]);
  ParameterSet target = origin == 0 ? PointerUses::rebuilt : origin & ~variable_address;
  const bool stores = copy.has("bulk_group");
  if (copy.has("tensor")) {
    const std::optional<std::uint64_t> parameter = parameter_of_map(copy, usage);
    target = parameter ? parameter_at(*parameter) : every_parameter;
    if (!parameter) uses.loaded_through |= origin & ~variable_address;
  }
  if (stores) uses.stored_through |= target;
  if (!stores || copy.has("reduce")) uses.loaded_through |= target;
}

}  // namespace

void add_pointer_uses(const Function& function, PointerUses& uses) {
  const PointerOrigins origins(function);
  const Usage usage(function);
  function.for_each_operation([&](const Operation& operation) {
    if (operation.has("bulk") && operation.has("global"))
      return add_bulk_uses(operation, origins, usage, uses);
    const bool stores = writes_memory(operation.effect);
    const StateSpace space =
        operation.has("shared::cluster") ? StateSpace::shared : operation.mode.space;
    const bool is_global = accesses_memory(operation.effect) &&
                           (space == StateSpace::global || space == StateSpace::generic);
    if (is_global) {
      const ParameterSet origin = origins.of(operation.sources[0]);
      const ParameterSet target = origin == 0 ? PointerUses::rebuilt : origin & ~variable_address;
      if (stores) uses.stored_through |= target;
      if (operation.effect != Effect::store && operation.effect != Effect::prefetch) {
        uses.loaded_through |= target;
      }
    }
    if (!stores && operation.effect != Effect::call) return;
    for (std::size_t index = stores ? 1 : 0; index < operation.sources.size(); ++index) {
      const ParameterSet value = origins.of(operation.sources[index]) & ~variable_address;
      uses.handed_on |= value;
      if (is_global) uses.kept |= value;
    }
  });
}

bool polls(const Operation& operation) {
  const bool strong = operation.mode.ordering != simt::Ordering::weak || operation.has("cv");
  return operation.effect == Effect::atomic || (operation.effect == Effect::load && strong) ||
         (operation.effect >= Effect::fence && operation.effect <= Effect::sleep);
}

std::vector<bool> polled_registers(const Function& function, const FlowGraph& graph,
                                   bool counts_signals) {
  const Usage usage(function);
  const auto polls_one_place = [&](const Operation& operation, std::uint32_t block) {
    const std::optional<FlowGraph::Loop>& loop = graph.innermost_loop[block];
    if (!loop || !polls(operation)) return false;
    if (operation.effect == Effect::signal)
      return counts_signals && operation.results[0].width == Width::predicate;
    const Operand& base = operation.sources[0];
    return !base.is_register() ||
           (usage.sole_writer(base) != nullptr && !loop->contains(usage.block_of(base.index)));
  };
  std::vector<bool> polled(function.registers.size());
  for (bool changed = true; changed;) {
    changed = false;
    for (std::uint32_t block = 0; block < graph.size(); ++block) {
      for (const Operation& operation : function.blocks[block]) {
        bool depends = !operation.results.empty() && polls_one_place(operation, block);
        operation.for_each_register_read([&](std::uint32_t reg) { depends |= polled[reg]; });
        for (const Operand& result : operation.results) {
          if (depends && !polled[result.index]) changed = polled[result.index] = true;
        }
      }
    }
  }
  return polled;
}

bool may_wait(const Function& function, const FlowGraph& graph) {
  // What a signal waits for, its own cluster does, with or without timing.
  const std::vector<bool> polled = polled_registers(function, graph, false);
  bool waits = false;
  for (std::uint32_t block = 0; block < graph.size(); ++block) {
    for (const Operation& operation : function.blocks[block]) {
      waits |= operation.effect == Effect::clock ||
               (operation.effect == Effect::sleep && operation.mode.variant == 0);
      if (!ends_block(operation.effect) || !graph.in_loop(block)) continue;
      operation.for_each_register_read([&](std::uint32_t reg) { waits |= polled[reg]; });
    }
  }
  return waits;
}

std::vector<bool> steering_registers(const Function& function, const FlowGraph& graph,
                                     bool is_alone) {
  std::vector<bool> steers(function.registers.size(), !is_alone);
  bool memory_steers = false;
  for (bool changed = is_alone; std::exchange(changed, false);) {
    for (std::uint32_t block = graph.size(); block-- > 0;) {
      const BasicBlock& operations = function.blocks[block];
      for (auto operation = operations.rbegin(); operation != operations.rend(); ++operation) {
        const bool gives = std::ranges::any_of(
            operation->results, [&](const Operand& result) { return steers[result.index]; });
        if (gives && operation->effect > Effect::collective)
          changed |= !std::exchange(memory_steers, true);
        const bool tells_others = operation->effect > Effect::load && graph.in_loop(block);
        if (!gives && !ends_block(operation->effect) && !(tells_others && memory_steers)) continue;
        operation->for_each_register_read([&](std::uint32_t reg) {
          changed |= !steers[reg];
          steers[reg] = true;
        });
      }
    }
  }
  return steers;
}

}  // namespace uvasim::ptx
