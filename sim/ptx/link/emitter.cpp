#include "sim/ptx/link/emitter.hpp"

#include <algorithm>
#include <map>

#include "sim/base/units.hpp"
#include "sim/ptx/analysis/liveness.hpp"
#include "sim/ptx/analysis/taint.hpp"

namespace uvasim::ptx {
namespace {

constexpr std::uint32_t slot_bytes = sizeof(Slot);
constexpr std::uint32_t predicate_bytes = sizeof(simt::LaneMask);

/// Each of these is the first of its bank.
constexpr Location zero{.bank = Bank::launch};
constexpr Location spare_predicate{.bank = Bank::frame, .width = Width::predicate};

class Emitter {
 public:
  Emitter(std::span<const LinkedFunction> functions, Program& program)
      : functions_(functions), program_(program) {}

  void emit() {
    lay_out_frames();
    slots_in(Bank::launch) = 2;  // for `zero`, at any width
    program_.written_before.push_back(0);
    for (routine_ = 0; routine_ < functions_.size(); ++routine_) emit_function();
    for (std::size_t index = program_.code.size(); index-- > 0;) {
      Instruction& each = program_.code[index];
      if (each.handlers.together == nullptr || each.guarded) continue;
      const Instruction& next = program_.code[index + 1];  // since a run's last has no such handler
      each.ganged = 1 + (next.handlers.together == each.handlers.together ? next.ganged : 0);
    }
    // Cooperative groups keep the barriers of large tiles there.
    if (offsets_.contains(Operand::of(Special::reserved_smem)))
      program_.reserved_shared_bytes = 1 * KiB;
  }

 private:
  std::uint32_t& slots_in(Bank bank) { return program_.bank_slots[static_cast<std::size_t>(bank)]; }

  void lay_out_frames() {
    std::array<std::uint32_t, 3> most{};
    for (const LinkedFunction& linked : functions_) {
      const Function& function = linked.function;
      const Allocation& allocation = allocations_.emplace_back(
          linked.graph, references_of(function), function.registers, function.interface);
      for (std::size_t width = 0; width < most.size(); ++width) {
        most[width] = std::max(most[width], allocation.counts[width]);
      }
      routine_of_[linked.index] = static_cast<std::uint16_t>(allocations_.size() - 1);
      program_.stack_alignment = std::max(program_.stack_alignment, function.stack_alignment);
      function.for_each_operation([&](const Operation& operation) { polls_ |= polls(operation); });
    }
    // Predicates, words and double words, in that order. Each starts on a cache line.
    starts_[0] = predicate_bytes;
    starts_[1] = static_cast<std::uint32_t>(round_up(starts_[0] + most[0] * predicate_bytes, 64));
    starts_[2] = starts_[1] + most[1] * slot_bytes;
    slots_in(Bank::frame) =
        static_cast<std::uint32_t>(ceil_div(starts_[2], slot_bytes)) + 2 * most[2];
  }

  Location locate(Operand operand) {
    const auto words = static_cast<std::uint32_t>(operand.width);
    Location location{0, operand.bank(), operand.width, operand.negated};
    if (operand.is_register()) {
      location.offset = starts_[words] + allocations_[routine_].places[operand.index] *
                                             (words == 0 ? predicate_bytes : words * slot_bytes);
    } else if (operand.width == Width::predicate) {
      location.negated ^= operand.value != 0;
    } else if (!operand.is_immediate() || operand.value != 0) {
      std::uint32_t& slots = slots_in(location.bank);
      const auto [entry, is_new] = offsets_.try_emplace(operand, slots * slot_bytes);
      location.offset = entry->second;
      if (is_new) {
        program_.constants[static_cast<std::size_t>(location.bank)].push_back(
            {operand, location.offset});
        slots += words;
      }
    }
    return location;
  }

  std::vector<Argument> locate(const std::vector<Transfer>& transfers,
                               const std::vector<Operand>& operands) {
    std::vector<Argument> arguments;
    for (const Transfer& transfer : transfers) {
      arguments.push_back(transfer.on_stack ? Argument{true, {}, transfer.place, transfer.bytes}
                                            : Argument{false, locate(operands[transfer.place]), 0,
                                                       std::min(transfer.bytes, 8U)});
    }
    return arguments;
  }

  void emit_function() {
    const LinkedFunction& linked = functions_[routine_];
    const Function& function = linked.function;
    const auto entry = static_cast<std::uint32_t>(program_.code.size());
    program_.routines.push_back(
        {entry,
         static_cast<std::uint32_t>(round_up(function.stack_bytes, program_.stack_alignment)),
         address_of_function(linked.index),
         function.interface.empty() ? zero : locate(function.interface.front()),
         {locate(function.signature.parameters, function.interface),
          locate(function.signature.results, function.interface)}});

    std::vector<std::uint32_t> starts{entry};
    for (const BasicBlock& block : function.blocks) {
      starts.push_back(starts.back() + static_cast<std::uint32_t>(block.size()));
    }
    starts.back() = no_instruction;  // where paths never join
    const std::vector<std::uint32_t> joins = immediate_post_dominators(function, linked.graph);
    const std::vector<bool> polled = polled_registers(function, linked.graph);

    const std::vector<bool> steering =
        steering_registers(function, linked.graph, functions_.size() == 1);
    std::size_t run_start = entry;
    for (std::uint32_t block = 0; block < linked.graph.size(); ++block) {
      for (const Operation& operation : function.blocks[block]) {
        Instruction& instruction = append(operation);
        for (const Operand& result : operation.results)
          instruction.steers |= steering[result.index];
        if (!operation.targets.empty()) {
          set_targets(instruction, operation, starts);
          instruction.join = starts[joins[block]];
          instruction.spin_cost = spin_cost(operation, block, polled);
        }
        for (; operation.ends_run() && run_start <= instruction.index; ++run_start) {
          program_.code[run_start].run_last = instruction.index;
        }
      }
    }
  }

  Instruction& append(const Operation& operation) {
    Instruction& instruction = program_.code.emplace_back();
    instruction.index = static_cast<std::uint32_t>(program_.code.size() - 1);
    instruction.effect = operation.effect;
    program_.has_signals |= operation.effect == Effect::signal;
    instruction.mode = operation.mode;
    instruction.offset = operation.offset;
    instruction.skips_ret = operation.skips_ret;
    if (operation.opcode->select != nullptr)
      instruction.handlers = operation.opcode->select(operation);
    instruction.guarded = operation.guard.has_value();
    instruction.guard = operation.guard ? locate(*operation.guard) : zero;
    instruction.sources.fill(zero);
    instruction.results.fill(spare_predicate);

    if (operation.effect == Effect::call) {
      add_call(instruction, operation);
    } else if (operation.opcode->cost >= Cost::tensor) {
      OperandLists& lists = program_.operand_lists.emplace_back();
      for (const Operand& result : operation.results) lists.results.push_back(locate(result));
      for (const Operand& source : operation.sources) lists.sources.push_back(locate(source));
      instruction.lists = &lists;
    } else {
      for (const Operand& result : operation.results) {
        instruction.results.at(instruction.result_count++) = locate(result);
      }
      for (const Operand& source : operation.sources) {
        instruction.sources.at(instruction.source_count++) = locate(source);
      }
    }
    if (operation.effect == Effect::clock) instruction.target = operation.sources[0].index;
    program_.written_before.push_back(program_.written_before.back() + operation.weight);
    program_.origins.push_back({operation.position, operation.debug_line});
    return instruction;
  }

  void add_call(Instruction& instruction, const Operation& call) {
    instruction.target = static_cast<std::uint32_t>(program_.calls.size());
    CallSite site{.arguments = {locate(call.call.parameters, call.sources),
                                locate(call.call.results, call.results)}};
    if (call.callee) {
      site.callee = routine_of_.at(*call.callee);
    } else {
      instruction.sources[0] = locate(call.sources[0]);
    }
    program_.calls.push_back(std::move(site));
  }

  void set_targets(Instruction& instruction, const Operation& branch,
                   const std::vector<std::uint32_t>& starts) {
    instruction.target = starts[branch.targets[0]];
    if (branch.effect != Effect::indexed_branch) return;
    instruction.target = static_cast<std::uint32_t>(program_.branch_tables.size());
    std::vector<std::uint32_t>& table = program_.branch_tables.emplace_back();
    for (const std::uint32_t block : branch.targets) table.push_back(starts[block]);
  }

  /// A loop that plainly spins yields soon. In a kernel that polls, any other does in the end.
  std::uint8_t spin_cost(const Operation& branch, std::uint32_t block,
                         const std::vector<bool>& polled) const {
    bool tests_poll = false;
    branch.for_each_register_read([&](std::uint32_t reg) { tests_poll |= polled[reg]; });
    if (tests_poll && functions_[routine_].graph.in_loop(block)) return patience / 2;
    return polls_ && std::ranges::min(branch.targets) <= block ? 2 : 0;
  }

  std::span<const LinkedFunction> functions_;
  Program& program_;
  std::vector<Allocation> allocations_;
  std::map<std::uint32_t, std::uint16_t> routine_of_;
  std::array<std::uint32_t, 3> starts_{};  // of each width's registers in a frame
  bool polls_ = false;
  std::map<Operand, std::uint32_t> offsets_;
  std::size_t routine_ = 0;
};

}  // namespace

void emit_code(std::span<const LinkedFunction> functions, Program& program) {
  Emitter(functions, program).emit();
}

}  // namespace uvasim::ptx
