#include "tools/teaching/litmus/path_builder.hpp"

#include <fmt/format.h>

#include "tools/teaching/litmus/budget.hpp"

namespace uvasim::litmus {

PathBuilder::PathBuilder(const Test& test, std::size_t thread) : test_(&test), thread_(thread) {
  for (const Register& each : test.threads[thread].registers) {
    path_.registers.push_back(add_term({.constant = each.initial}));
  }
}

std::optional<Value> PathBuilder::constant_of(std::size_t term) const {
  if (path_.terms[term].kind != Term::Kind::constant) return std::nullopt;
  return path_.terms[term].constant;
}

/// Equal constants are one term, so that registers can be compared by their terms.
std::size_t PathBuilder::add_term(const Term& term) {
  if (term.kind == Term::Kind::constant) {
    for (std::size_t index = 0; index < path_.terms.size(); ++index) {
      if (constant_of(index) == term.constant) return index;
    }
  }
  path_.terms.push_back(term);
  return path_.terms.size() - 1;
}

/// An operand that was left out is 0.
std::size_t PathBuilder::term_of(const Instruction& instruction, std::size_t operand) {
  if (operand >= instruction.operands.size()) return add_term({});
  const Operand& given = instruction.operands[operand];
  return given.register_index ? path_.registers[*given.register_index]
                              : add_term({.constant = given.constant});
}

std::size_t PathBuilder::compute(Operation operation, std::size_t left, std::size_t right) {
  if (operation == Operation::replace) return right;
  const EventSet reads = path_.terms[left].reads | path_.terms[right].reads;
  if (reads != 0) return add_term({Term::Kind::computed, 0, operation, left, right, reads});
  return add_term(
      {.constant = apply(operation, path_.terms[left].constant, path_.terms[right].constant)});
}

Event& PathBuilder::add_event(Event::Kind kind, const Instruction& instruction) {
  if (path_.events.size() == most_events) {
    throw TooLarge(fmt::format("{} alone makes more than {} accesses, fences and barriers",
                               test_->threads[thread_].name, most_events));
  }
  return path_.events.emplace_back(Event{kind, &instruction, thread_});
}

std::size_t PathBuilder::read(const Instruction& instruction) {
  Event& event = add_event(Event::Kind::read, instruction);
  event.location = test_->names[instruction.name].location;
  event.value = add_term({.kind = Term::Kind::loaded, .reads = only(path_.events.size() - 1)});
  if (instruction.result) path_.registers[*instruction.result] = event.value;
  return event.value;
}

Event& PathBuilder::write(const Instruction& instruction, std::size_t value) {
  Event& event = add_event(Event::Kind::write, instruction);
  event.location = test_->names[instruction.name].location;
  event.value = value;
  event.depends_on = controlling_reads_ | path_.terms[value].reads;
  ++effects_;
  return event;
}

void PathBuilder::arrive(const Instruction& instruction) {
  Event& event = add_event(Event::Kind::arrival, instruction);
  event.value = term_of(instruction, 1);
  event.quorum = term_of(instruction, 2);
  ++effects_;
}

std::optional<std::size_t> PathBuilder::start(const Instruction& instruction) {
  using Kind = Instruction::Kind;
  // Before the result is written, since it may be one of them.
  const std::size_t first = term_of(instruction, 0);
  const std::size_t last = instruction.operands.size() > 1 ? term_of(instruction, 1) : first;
  switch (instruction.kind) {
    case Kind::load: read(instruction); break;
    case Kind::store: write(instruction, first); break;
    case Kind::atomic:
    case Kind::reduction:
      write(instruction, compute(instruction.operation, read(instruction), first));
      break;
    case Kind::compare_and_swap:
      swapped_in_ = last;
      return compute(Operation::equal, read(instruction), first);
    case Kind::fence: add_event(Event::Kind::fence, instruction); break;
    case Kind::proxy_fence: add_event(Event::Kind::proxy_fence, instruction); break;
    case Kind::barrier_arrive: arrive(instruction); break;
    case Kind::barrier_sync:
      arrive(instruction);
      add_event(Event::Kind::departure, instruction);
      break;
    case Kind::compute:
      path_.registers[*instruction.result] = compute(instruction.operation, first, last);
      break;
    case Kind::branch: return compute(instruction.operation, first, last);
    case Kind::jump: break;
  }
  return std::nullopt;
}

std::optional<bool> PathBuilder::implied(std::size_t term) const {
  const auto is_equality = [](const Term& each) {
    return each.operation == Operation::equal || each.operation == Operation::not_equal;
  };
  const Term& asked = path_.terms[term];
  for (const Guard& guard : path_.guards) {
    const Term& known = path_.terms[guard.term];
    if (!is_equality(known) || known.left != asked.left) continue;
    const bool are_equal = guard.is_true == (known.operation == Operation::equal);
    if (known.right == asked.right && is_equality(asked)) {
      return are_equal == (asked.operation == Operation::equal);
    }
    if (are_equal && constant_of(known.right) && constant_of(asked.right)) {
      return apply(asked.operation, *constant_of(known.right), *constant_of(asked.right)) != 0;
    }
  }
  return std::nullopt;
}

void PathBuilder::assume(const Instruction& instruction, std::size_t term, bool is_true) {
  path_.guards.push_back({term, is_true});
  const EventSet reads = path_.terms[term].reads;
  if (instruction.kind == Instruction::Kind::branch) {
    controlling_reads_ |= reads;
  } else if (is_true) {
    write(instruction, swapped_in_).depends_on |= reads;
  }
}

}  // namespace uvasim::litmus
