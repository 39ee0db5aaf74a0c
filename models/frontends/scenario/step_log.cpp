#include "models/frontends/scenario/step_log.hpp"

#include <fmt/format.h>

#include <utility>

#include "sim/host/host_memory.hpp"

namespace uvasim::frontend {
namespace {

std::string label_of(const scenario::Step& step) {
  if (!step.name.empty()) return step.name;
  // As "<trace step>", around a trace that is run by itself.
  const bool is_made_up = step.where.file && step.where.file->name.starts_with('<');
  return is_made_up ? step.op : fmt::format("{} at line {}", step.op, step.where.line);
}

}  // namespace

void StepLog::reserve(std::uint64_t steps, const SourceLocation& where) {
  require_host_memory(steps * sizeof(StepResult),
                      fmt::format("the results of {} steps need", steps), where);
  result_.steps.reserve(steps);
}

StepLog::Ticket StepLog::open(const scenario::Step& step, std::uint32_t thread, std::string detail,
                              std::uint64_t bytes) {
  const std::size_t count = result_.steps.size();
  if (count == result_.steps.capacity()) reserve(count + count / 2 + 1, step.where);
  result_.steps.push_back({.name = step.name,
                           .index = step.index,
                           .op = step.op,
                           .detail = std::move(detail),
                           .thread = thread,
                           .round = rounds_[thread],
                           .bytes = bytes,
                           .origin = std::uint64_t{step.where.line} << 32 | step.where.column});
  closed_.push_back(false);
  return {closed_.size() - 1, label_of(step), step.expected_fault, step.where};
}

void StepLog::follow_implicit(const scenario::Step& cause, std::uint32_t thread, std::string detail,
                              driver::CommandPtr command,
                              std::shared_ptr<const std::uint64_t> bytes) {
  Ticket ticket = open(cause, thread, std::move(detail), 0);
  StepResult& copy = result_.steps.back();
  copy.name.clear();
  copy.op = "copy";
  copy.implicit = true;
  ticket.expected_fault.reset();
  tasks_.spawn(close_when_done(std::move(ticket), std::move(command), std::move(bytes)));
}

void StepLog::close(const Ticket& ticket, Time start, Time end, const std::optional<Fault>& fault) {
  StepResult& step = entry_of(ticket);
  step.prepared_from = step.start = start;
  for (const driver::CommandPtr& each : ticket.preparations) {
    if (each->done.is_open()) step.prepared_from = std::min(step.prepared_from, each->start);
  }
  step.end = end;
  closed_[ticket.place] = true;
  if (!step.implicit) ++steps_done_;

  const bool is_as_expected = fault ? fault->kind == ticket.expected_fault : !ticket.expected_fault;
  if (ticket.expected_fault && !is_as_expected) {
    result_.mismatches.push_back(
        {ticket.label,
         fmt::format("the step should have faulted with {}, but {}",
                     name_of(*ticket.expected_fault),
                     fault ? "did with " + std::string(name_of(fault->kind)) : "did not"),
         ticket.where});
  }
  if (!fault) return;
  Fault named = *fault;
  named.step = ticket.label;
  if (is_as_expected) {
    result_.expected_faults.push_back(std::move(named));
  } else {
    fail(std::move(named));
  }
}

void StepLog::follow(Ticket ticket, driver::CommandPtr command) {
  tasks_.spawn(close_when_done(std::move(ticket), std::move(command)));
}

Task<> StepLog::close_when_done(Ticket ticket, driver::CommandPtr command,
                                std::shared_ptr<const std::uint64_t> bytes) {
  co_await command->done.wait();
  if (bytes && *bytes == 0) co_return;
  if (bytes) entry_of(ticket).bytes = *bytes;
  for (const driver::CommandPtr& each : command->preparations) ticket.preparations.push_back(each);
  close(ticket, ticket.start.value_or(command->start), command->end, command->fault);
}

void StepLog::judge_expectation(const Ticket& ticket, std::optional<std::string> mismatch) {
  if (mismatch) {
    result_.mismatches.push_back({ticket.label, std::move(*mismatch), ticket.where});
  } else {
    ++result_.expectations_held;
  }
}

void StepLog::fail(Fault fault) {
  result_.faults.push_back(std::move(fault));
  events_.stop();
}

void StepLog::finish() {
  std::size_t place = 0;
  std::erase_if(result_.steps, [&](const StepResult&) { return !closed_[place++]; });

  if (!result_.faults.empty()) {
    result_.status = Status::fault;
  } else if (!result_.mismatches.empty()) {
    result_.status = Status::mismatch;
  }
}

}  // namespace uvasim::frontend
