#include "sim/ptx/link/linker.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "sim/base/units.hpp"
#include "sim/ptx/analysis/passes.hpp"
#include "sim/ptx/analysis/taint.hpp"
#include "sim/ptx/link/emitter.hpp"
#include "sim/ptx/operations/names.hpp"
#include "sim/ptx/timing/lowering.hpp"

namespace uvasim::ptx {
namespace {

constexpr std::uint64_t max_static_shared_bytes = 16 * MiB;

/// The kernel, then every function that it may reach.
std::vector<std::uint32_t> reachable_functions(DecodedModule& module, std::uint32_t kernel) {
  std::vector<std::uint32_t> reached;
  std::vector<bool> seen(module.functions.size());
  const auto reach = [&](std::uint32_t index) {
    if (!seen[index]) reached.push_back(index);
    seen[index] = true;
  };
  reach(kernel);
  bool follows_pointers = false;
  for (std::size_t next = 0; next < reached.size();) {
    module.function(reached[next++]).for_each_operation([&](const Operation& operation) {
      if (operation.effect != Effect::call) return;
      if (operation.callee) return reach(*operation.callee);
      if (std::exchange(follows_pointers, true)) return;
      for (std::uint32_t index = 0; index < seen.size(); ++index) {
        const syntax::Function& target = module.tree.functions[index];
        if (module.layout.address_taken[index] && target.is_defined && !target.is_kernel)
          reach(index);
      }
    });
  }
  return reached;
}

template <class Visit>
void for_each_shared_address(std::vector<LinkedFunction>& functions, Visit visit) {
  for (LinkedFunction& linked : functions) {
    linked.function.for_each_operation([&](Operation& operation) {
      for (Operand& source : operation.sources) {
        if (source.kind == Operand::Kind::shared_address) visit(source);
      }
    });
  }
}

/// The static variables that the kernel uses, then its dynamic memory, where every extern starts.
void lay_out_shared_memory(const DecodedModule& module, std::vector<LinkedFunction>& functions,
                           Kernel& kernel, Program& program) {
  const auto& variables = module.layout.shared_variables;
  std::map<std::uint32_t, std::uint64_t> offsets;
  for_each_shared_address(functions, [&](const Operand& address) { offsets[address.index] = 0; });

  std::uint64_t end = 0;
  std::uint64_t dynamic_alignment = 16;
  for (auto& [index, offset] : offsets) {
    const syntax::Declaration& variable = *variables[index];
    if (variable.is_extern) {
      dynamic_alignment = std::max<std::uint64_t>(dynamic_alignment, variable.alignment);
      continue;
    }
    offset = round_up(end, variable.alignment);
    end = offset + variable.bytes();
    program.shared_variables.push_back({std::string(variable.name),
                                        static_cast<std::uint32_t>(offset),
                                        static_cast<std::uint32_t>(variable.bytes())});
    if (end > max_static_shared_bytes) {
      module.source.fail(variable.position, "a kernel's .shared variables take more than 16 MiB");
    }
  }
  kernel.static_shared_bytes = static_cast<std::uint32_t>(end);
  program.dynamic_shared_offset = static_cast<std::uint32_t>(round_up(end, dynamic_alignment));

  for_each_shared_address(functions, [&](Operand& address) {
    const std::uint64_t start = variables[address.index]->is_extern ? program.dynamic_shared_offset
                                                                    : offsets[address.index];
    address = Operand::immediate(start + address.value, address.width);
  });
}

/// Returns the most registers that are live at once.
std::uint32_t optimise(LinkedFunction& linked, ReadOnlySizes sizes) {
  Function& function = linked.function;
  unroll_loops(function);
  exit_early(function);
  linked.graph = FlowGraph(function);
  propagate_copies(function, linked.graph, sizes);
  remove_dead_code(function);
  fuse_arithmetic(function, linked.graph);
  remove_dead_code(function);
  const std::uint32_t needed = register_pressure(function, linked.graph);
  merge_shared_loads(function);
  return schedule(function, linked.graph, needed);
}

/// The most that the kernel's directives allow a thread.
std::optional<std::uint32_t> register_limit_of(const syntax::Function& kernel) {
  std::optional<std::uint32_t> limit;
  if (kernel.max_registers != 0) limit = kernel.max_registers;
  // Launch bounds make the assembler fit that many threads into 65536 registers.
  if (const auto& block = kernel.required_block ? kernel.required_block : kernel.max_block) {
    const std::uint64_t threads =
        round_up(std::min<std::uint64_t>(block->volume(), 1024), simt::warp_size) *
        std::max(kernel.min_blocks, 1U);
    const auto fitting = static_cast<std::uint32_t>(
        std::clamp<std::uint64_t>(round_down(65536 / threads, 8), 32, 255));
    limit = std::min(limit.value_or(fitting), fitting);
  }
  return limit;
}

/// A kernel that resizes its warps' shares starts with all that it may have, whatever it needs.
void add_registers(std::uint32_t live, const syntax::Function& entry, const Function& function,
                   Kernel& kernel, Program& program) {
  // A few more are for the stack pointer and temporaries, unless they would cost occupancy.
  const std::uint32_t needed = std::min(live + 6, live <= 30 ? 32U : live <= 62 ? 64U : 255U);
  const std::optional<std::uint32_t> limit = register_limit_of(entry);
  kernel.estimated_registers = std::min(needed, limit.value_or(needed));
  if (!limit || (entry.max_registers == 0 && entry.min_blocks == 0)) return;
  function.for_each_operation([&](const Operation& operation) {
    if (operation.is("setmaxnreg")) {
      kernel.estimated_registers = std::min(*limit, 255U);
      program.starting_registers = static_cast<std::uint32_t>(round_up(*limit, 8));
    }
  });
}

void describe_kernel(const syntax::Function& entry, const Source& source, Kernel& kernel) {
  kernel.parameters = lay_out_parameters(entry, source);
  kernel.required_block = entry.required_block;
  kernel.required_cluster = entry.required_cluster;
  kernel.needs_cluster = entry.needs_cluster;
  if (entry.max_cluster_blocks != 0) kernel.max_cluster_blocks = entry.max_cluster_blocks;
  if (!kernel.parameters.empty()) {
    kernel.parameter_bytes = kernel.parameters.back().offset + kernel.parameters.back().bytes;
  }
  if (entry.max_block) {
    kernel.max_threads = static_cast<std::uint32_t>(std::min<std::uint64_t>(
        entry.max_block->volume(), std::numeric_limits<std::uint32_t>::max()));
  }
}

void add_program(DecodedModule& module, std::uint32_t index, Kernel& kernel) {
  const syntax::Function& entry = module.tree.functions[index];
  kernel.local_bytes = module.function(index).stack_bytes;

  std::vector<LinkedFunction> functions;
  for (const std::uint32_t reached : reachable_functions(module, index)) {
    const Function& function = module.function(reached);
    if (function.unsupported) throw InputError(*function.unsupported);
    kernel.uses_heap |= function.uses_heap;
    functions.push_back({reached, function, FlowGraph(function)});
  }
  if (functions.size() > std::numeric_limits<std::uint16_t>::max()) {
    module.source.fail(entry.position, "this kernel calls more than 65535 functions");
  }

  auto program = std::make_shared<Program>();
  program->debug_files = module.tree.debug_files;
  program->constant_bytes = module.layout.image.constant_bytes;
  program->managed_offset = module.layout.image.managed_offset;
  lay_out_shared_memory(module, functions, kernel, *program);
  std::uint32_t live = 0;
  for (LinkedFunction& linked : functions) {
    if (!module.tree.is_for_debugging) contract_products(linked.function);
    if (module.as_written) continue;
    const std::uint32_t needed =
        optimise(linked, {kernel.parameter_bytes, program->constant_bytes});
    live = std::max(live, needed - std::min(needed, linked.function.borrowed_registers));
    add_pointer_uses(linked.function, kernel.pointer_uses);
  }
  program->assemble = [optimised = module.as_written ? decltype(functions)()
                                                     : functions](const simt::OpTimings& timings) {
    TimingProgram timing;
    for (const LinkedFunction& linked : optimised)
      append_timing(linked.function, linked.graph, timings, timing);
    return timing;
  };
  emit_code(functions, *program);
  for (const LinkedFunction& linked : functions) {
    kernel.uses_library |= module.tree.functions[linked.index].is_provided;
    kernel.may_wait |= may_wait(linked.function, linked.graph);
  }
  add_registers(live, entry, functions.front().function, kernel, *program);
  kernel.program = std::move(program);
}

}  // namespace

Kernel link_kernel(DecodedModule& module, std::uint32_t index) {
  const syntax::Function& entry = module.tree.functions[index];
  Kernel kernel{.name = std::string(entry.name), .where = module.source.locate(entry.position)};
  try {
    describe_kernel(entry, module.source, kernel);
    add_program(module, index, kernel);
  } catch (const InputError& error) {
    kernel.unsupported = error.where().file ? error : InputError(kernel.where, error.message());
  }
  return kernel;
}

}  // namespace uvasim::ptx
