#pragma once

#include <deque>

#include "models/frontends/scenario/lifetime.hpp"

namespace uvasim::frontend {

/// Places a scenario's buffers and runs its threads side by side, until the last of those in the
/// foreground has ended.
class ScenarioRunner {
 public:
  ScenarioRunner(Environment& environment, const scenario::Scenario& scenario,
                 std::vector<driver::HostProcess> processes, Result& result);

  /// Call before the events run, and finish() afterwards.
  void start();
  void finish(bool was_stopped = false);
  std::uint64_t steps_done() const { return workload_.log.steps_done(); }
  /// Its newest bytes, if it is allocated.
  std::optional<std::vector<std::byte>> contents_of(scenario::BufferIndex index);
  /// How far a trace has been read, followed by `activity`.
  std::string describe_progress(const std::string& activity) const;

 private:
  Task<> start_threads();
  bool is_one_shot() const { return workload_.scenario.lifetime == scenario::Lifetime::one_shot; }
  Task<> run_in_foreground(ThreadRunner& thread);

  EventQueue& events_;
  Result& result_;
  Workload workload_;
  std::deque<ThreadRunner> threads_;
  OneShot one_shot_{workload_, threads_};
  std::size_t in_foreground_ = 0;
  TaskGroup tasks_;
};

}  // namespace uvasim::frontend
