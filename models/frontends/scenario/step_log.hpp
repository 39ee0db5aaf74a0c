#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/driver/terms/command.hpp"
#include "sim/base/result/result.hpp"
#include "sim/formats/scenario/steps.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim::frontend {

/// Enters the steps in a result as they end, and judges their faults. One that no step asked for
/// stops the simulation.
class StepLog {
 public:
  /// A step that has been issued.
  struct Ticket {
    std::size_t place = 0;
    std::string label;
    std::optional<FaultKind> expected_fault;
    SourceLocation where;
    std::optional<Time> start;  // if it began before the command that it follows
    driver::Commands preparations;
  };

  StepLog(EventQueue& events, Result& result) : events_(events), result_(result), tasks_(events) {}

  /// Throws an InputError if this computer cannot hold the results of so many steps.
  void reserve(std::uint64_t steps, const SourceLocation& where = {});

  Ticket open(const scenario::Step& step, std::uint32_t thread, std::string detail,
              std::uint64_t bytes);
  /// The thread's steps from now on are a round of a periodic repeat; with 0, none.
  void begin_round(std::uint32_t thread, std::uint32_t round) { rounds_[thread] = round; }
  StepResult& entry_of(const Ticket& ticket) { return result_.steps[ticket.place]; }
  /// A copy that `cause` needs first. It is left out if it turns out to have no bytes.
  void follow_implicit(const scenario::Step& cause, std::uint32_t thread, std::string detail,
                       driver::CommandPtr command, std::shared_ptr<const std::uint64_t> bytes);
  void close(const Ticket& ticket, Time start, Time end, const std::optional<Fault>& fault = {});
  /// Closes the step when its command is done.
  void follow(Ticket ticket, driver::CommandPtr command);
  void judge_expectation(const Ticket& ticket, std::optional<std::string> mismatch);
  void fail(Fault fault);
  bool has_failed() const { return !result_.faults.empty(); }

  std::uint64_t steps_done() const { return steps_done_; }
  /// Leaves out the steps that never ended, and sets the status.
  void finish();

 private:
  Task<> close_when_done(Ticket ticket, driver::CommandPtr command,
                         std::shared_ptr<const std::uint64_t> bytes = nullptr);

  EventQueue& events_;
  Result& result_;
  std::vector<bool> closed_;
  std::map<std::uint32_t, std::uint32_t> rounds_;  // by thread
  std::uint64_t steps_done_ = 0;
  TaskGroup tasks_;
};

}  // namespace uvasim::frontend
