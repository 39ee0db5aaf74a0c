#include "sim/ptx/decode/decoder.hpp"

#include <unordered_map>

#include "sim/ptx/decode/operands.hpp"
#include "sim/ptx/library/library.hpp"
#include "sim/ptx/operations/expansion.hpp"
#include "sim/ptx/operations/mnemonic.hpp"
#include "sim/ptx/operations/names.hpp"

namespace uvasim::ptx {
namespace {

/// Every brx.idx has a copy of its list.
constexpr std::size_t max_branch_targets = 1 << 22;

/// The manual requires a rounding wherever a conversion can lose precision, and nowhere else.
void check_conversion(const Operation& cvt, const syntax::Statement& statement,
                      const Source& source) {
  const Type to = cvt.mode.type;
  const Type from = cvt.mode.source_type;
  const bool rounds =
      cvt.has("rn") || cvt.has("rz") || cvt.has("rm") || cvt.has("rp") || cvt.has("rna");
  const bool narrows = bytes_of(to) < bytes_of(from);
  if (is_float(to) && is_float(from) && narrows && !rounds) {
    source.fail(statement.position, "'{}' needs a rounding: .rn, .rz, .rm or .rp",
                statement.opcode);
  }
}

Operation decode_statement(const syntax::Statement& statement, Operation operation, Names& names,
                           Expansion* before = nullptr) {
  names.enter(statement.scope);
  operation.position = statement.position;
  operation.debug_line = statement.debug_line;
  operation.keeps_loop = statement.follows_pragma;
  OperandDecoder operands(names, operation, before);
  if (statement.guard) operation.guard = operands.decode(*statement.guard, {Type::pred});
  if (operation.effect == Effect::call) {
    decode_call(statement, names, operation);
  } else {
    operands.decode_all(statement);
  }

  if (operation.is("cvt")) check_conversion(operation, statement, names.source());
  if (operation.is("cvta")) {
    const std::uint64_t window = window_of(operation.mode.space);
    operation.offset += operation.has("to") ? 0 - window : window;
  }
  if (accesses_memory(operation.effect) && operation.has("shared::cluster") &&
      !operation.has("async")) {
    operation.mode.space = StateSpace::generic;  // whose accesses may reach other blocks
    operation.offset += window_of(StateSpace::shared);
  }
  if (operation.effect == Effect::ret && names.in_kernel()) operation.effect = Effect::exit;
  return operation;
}

/// Also turns the branches' targets from indices of operations into indices of blocks.
std::vector<BasicBlock> split_into_blocks(std::vector<Operation> operations) {
  std::vector<bool> begins_block(operations.size() + 1);
  begins_block[0] = true;
  for (std::size_t index = 0; index < operations.size(); ++index) {
    if (ends_block(operations[index].effect)) begins_block[index + 1] = true;
    for (const std::uint32_t target : operations[index].targets) begins_block[target] = true;
  }
  std::vector<BasicBlock> blocks;
  std::vector<std::uint32_t> block_of(operations.size());
  for (std::size_t index = 0; index < operations.size(); ++index) {
    if (begins_block[index]) blocks.emplace_back();
    block_of[index] = static_cast<std::uint32_t>(blocks.size() - 1);
    blocks.back().push_back(std::move(operations[index]));
  }
  for (BasicBlock& block : blocks) {
    for (std::uint32_t& target : block.back().targets) target = block_of[target];
  }
  return blocks;
}

/// What comes before the function's own statements, and counts as no instruction.
void add_prologue(const syntax::Function& syntax, Names& names,
                  std::vector<Operation>& operations) {
  const Operation origin{.position = syntax.position, .weight = 0};
  Expansion code(names, origin);
  if (syntax.is_provided) write_library_function(syntax.name, code);
  const auto moves_stack = [](const syntax::Statement& statement) {
    return statement.opcode.starts_with("alloca") || statement.opcode.starts_with("stacksave");
  };
  if (std::ranges::any_of(syntax.statements, moves_stack)) {
    const Operand frame = names.in_kernel() ? Operand::double_word(0) : names.frame();
    code.add("add.u64", {names.stack_top()},
             {frame, Operand::double_word(names.function().stack_bytes)});
  }
  code.append_to(operations);
}

/// The targets of branches become indices of operations.
std::vector<Operation> decode_statements(const syntax::Function& syntax, Names& names) {
  std::unordered_map<std::string_view, Operation> mnemonics;
  std::vector<Operation> operations;
  operations.reserve(syntax.statements.size() + 1);
  add_prologue(syntax, names, operations);

  std::vector<std::uint32_t> starts;  // by statement
  std::vector<std::size_t> branches;
  std::size_t targets = 0;
  for (const syntax::Statement& statement : syntax.statements) {
    starts.push_back(static_cast<std::uint32_t>(operations.size()));
    try {
      if (!mnemonics.contains(statement.opcode)) {
        mnemonics.emplace(statement.opcode,
                          decode_mnemonic(statement.opcode, names.source(), statement.position));
      }
      const Operation origin{.position = statement.position, .weight = 0};
      Expansion before(names, origin);
      Operation operation =
          decode_statement(statement, mnemonics.at(statement.opcode), names, &before);
      if (before.here() > 0) before.append_to(operations);
      if (!operation.targets.empty()) branches.push_back(operations.size());
      if (targets += operation.targets.size(); targets > max_branch_targets) {
        names.source().fail(statement.position,
                            "a function's branches have at most {} targets in all",
                            max_branch_targets);
      }
      if (operation.opcode->expand == nullptr) {
        const bool fails = operation.callee && !operation.guard &&
                           names.module().functions[*operation.callee].name == assertion_function;
        operations.push_back(std::move(operation));
        // Tells the flow graph that no lane comes back from a failed assertion.
        if (fails) operations.push_back(unwritten("trap", statement.position));
      } else {
        Expansion code(names, operation);
        operation.opcode->expand(operation, code);
        code.append_to(operations);
      }
    } catch (const Unsupported& error) {
      if (!names.function().unsupported) names.function().unsupported = error;
    }
  }

  // Control may reach the closing brace.
  starts.push_back(static_cast<std::uint32_t>(operations.size()));
  operations.push_back(decode_statement({.position = syntax.end}, make_operation("ret"), names));
  operations.back().weight = 0;
  for (const std::size_t branch : branches) {
    for (std::uint32_t& target : operations[branch].targets) target = starts[target];
  }
  return operations;
}

}  // namespace

Function decode_function(const syntax::Module& module, const syntax::Function& syntax,
                         const ModuleLayout& layout, const Source& source) {
  Function function;
  Names names(module, syntax, layout, source, function);
  std::vector<Operation> operations = decode_statements(syntax, names);
  if (!function.unsupported) function.blocks = split_into_blocks(std::move(operations));
  return function;
}

}  // namespace uvasim::ptx
