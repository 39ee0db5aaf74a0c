#include "sim/ptx/operations/expansion.hpp"

#include <utility>

#include "sim/ptx/operations/mnemonic.hpp"
#include "sim/ptx/operations/names.hpp"

namespace uvasim::ptx {

Operand Expansion::temporary(Width width) { return names_.function().new_register(width); }

Operation& Expansion::add(Operation operation) {
  operation.guard.reset();
  return operations_.emplace_back(std::move(operation));
}

Operation& Expansion::add(std::string_view mnemonic, Operands results, Operands sources) {
  Operation& operation = add(make_operation(mnemonic));
  operation.results = std::move(results);
  operation.sources = std::move(sources);
  return operation;
}

Operation& Expansion::add(const Opcode& step, Operands results, Operands sources) {
  return add({.opcode = &step,
              .modifiers = written_.modifiers,
              .mode = written_.mode,
              .effect = step.effect,
              .results = std::move(results),
              .sources = std::move(sources)});
}

Operand Expansion::compute(std::string_view mnemonic, Operands sources) {
  Operation& operation = add(mnemonic, {}, std::move(sources));
  return operation.results.emplace_back(
      temporary(operation.has("wide") ? Width::double_word : width_of(operation.mode.type)));
}

void Expansion::move(const Operand& result, const Operand& source) {
  add(result.width == Width::word ? "mov.b32" : "mov.b64", {result}, {source});
}

void Expansion::repeat_while(const Operand& condition, std::uint32_t from) {
  Operation& branch = add("bra", {}, {});
  branch.guard = condition;
  branch.targets = {from};
  branch.keeps_loop = true;
}

void Expansion::fail(std::string_view message) const {
  names_.source().fail(written_.position, "{}", message);
}

void Expansion::append_to(std::vector<Operation>& function) {
  const std::size_t first = function.size();
  if (operations_.size() == 1) {
    operations_.front().guard = written_.guard;
  } else if (written_.guard) {
    Operation& skip = function.emplace_back(make_operation("bra"));
    skip.guard = written_.guard;
    skip.guard->negated = !skip.guard->negated;
    skip.targets = {static_cast<std::uint32_t>(function.size()) + here()};
  }
  const auto start = static_cast<std::uint32_t>(function.size());
  for (Operation& operation : operations_) {
    for (std::uint32_t& target : operation.targets) target += start;
    function.push_back(std::move(operation));
  }
  for (std::size_t index = first; index < function.size(); ++index) {
    function[index].position = written_.position;
    function[index].debug_line = written_.debug_line;
    function[index].keeps_loop |= written_.keeps_loop;
    function[index].weight = index == first ? written_.weight : 0;
  }
}

}  // namespace uvasim::ptx
