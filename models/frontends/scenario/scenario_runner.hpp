#pragma once

#include <deque>

#include "models/frontends/scenario/thread_runner.hpp"

namespace uvasim::frontend {

/// Places a scenario's buffers and runs its threads side by side, until the last of those in the
/// foreground has ended.
class ScenarioRunner {
 public:
  ScenarioRunner(Environment& environment, const scenario::Scenario& scenario,
                 driver::Driver& driver, Result& result);

  /// Call before the events run, and finish() afterwards.
  void start();
  void finish();
  std::uint64_t steps_done() const { return workload_.log.steps_done(); }
  /// Its newest bytes, if it is allocated.
  std::optional<std::vector<std::byte>> contents_of(scenario::BufferIndex index);
  /// How far a trace has been read, followed by `activity`.
  std::string describe_progress(const std::string& activity) const;

 private:
  void start_threads();
  Task<> run_in_foreground(ThreadRunner& thread);

  EventQueue& events_;
  Result& result_;
  Workload workload_;
  std::deque<ThreadRunner> threads_;
  std::size_t in_foreground_ = 0;
  TaskGroup tasks_;
};

}  // namespace uvasim::frontend
