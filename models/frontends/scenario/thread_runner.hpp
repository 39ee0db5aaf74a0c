#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/driver/host_thread.hpp"
#include "models/frontends/scenario/buffers.hpp"
#include "models/frontends/scenario/latencies.hpp"
#include "models/frontends/scenario/step_log.hpp"
#include "models/frontends/trace/traces.hpp"

namespace uvasim::frontend {

/// What the threads of a scenario share.
struct Workload {
  Workload(Environment& environment, const scenario::Scenario& loaded,
           std::vector<driver::HostProcess> all, Result& result)
      : scenario(loaded),
        processes(std::move(all)),
        buffers(loaded, processes),
        log(environment.events, result),
        inspections(environment.events),
        traces({environment, "trace"}, loaded),
        latencies(environment, loaded.latencies),
        statistics(environment.statistics) {}

  const scenario::Scenario& scenario;
  const std::vector<driver::HostProcess> processes;
  Buffers buffers;
  StepLog log;
  TaskGroup inspections;
  Traces traces;
  Latencies latencies;
  Statistics& statistics;
  // These two are by process and name.
  std::map<std::pair<std::size_t, std::string>, driver::Commands> events;  // the last record
  std::map<std::pair<std::size_t, std::string>, driver::StreamPtr> streams;
  /// The mirrored buffers whose addresses an external device has been given.
  std::map<driver::DeviceId, std::set<scenario::BufferIndex>> handed_out;
};

/// One host thread of a scenario: turns its steps into calls of the driver.
class ThreadRunner {
 public:
  ThreadRunner(const Context& context, Workload& workload, std::uint32_t thread);

  /// Ends when all the work that the thread queued has, or at a fault that ends the run.
  Task<> run();
  /// An implicit step is one that the scenario does not spell out.
  Task<> run_step(const scenario::Step& step, bool is_implicit = false);

  std::size_t process() const { return process_; }
  driver::HostThread& host() { return host_; }

 private:
  // thread_runner.cpp
  driver::StreamPtr stream_named(const scenario::StreamName& name);
  /// For the current step.
  driver::Operands operands_in(const scenario::StreamName& stream);
  /// Enters the current step in the result, after the copies that it needs.
  void open(std::string detail, std::uint64_t bytes = 0);
  void follow(const driver::CommandPtr& command);
  void keep_until_end(const driver::CommandPtr& command);

  // device_steps.cpp
  Task<> perform(const scenario::Launch& launch);
  Task<> perform(const scenario::Touch& touch);
  Task<> perform(const scenario::Copy& copy);
  Task<> perform(const scenario::Memset& memset);
  Task<> perform(const scenario::Dma& dma);
  Task<> perform(const scenario::Prefetch& prefetch);
  Task<> perform(const scenario::Record& record);
  Task<> perform(const scenario::Wait& wait);
  Task<> perform(const scenario::Delay& delay);
  Task<> perform(const scenario::Trace& trace);

  // pipeline_steps.cpp
  Task<> perform(const scenario::Signal& signal);
  Task<> perform(const scenario::Poll& poll);
  Task<> use_flag(const scenario::Flag& flag, std::optional<driver::FlagRequest::Polling> polling);
  Task<> perform(const scenario::ResetStats& reset);
  Task<> perform(const scenario::Pace& pace);

  // mmio_step.cpp
  Task<> perform(const scenario::Mmio& mmio);

  // host_steps.cpp
  Task<> perform(const scenario::HostAccess& access, bool opens_step = true);
  Task<> perform(const scenario::Alloc& alloc);
  Task<> perform(const scenario::Free& free);
  Task<> perform(const scenario::Register& registration);
  Task<> perform(const scenario::Map& map);
  Task<> perform(const scenario::Peer& peer);
  Task<> perform(const scenario::Advise& advise);
  Task<> perform(const scenario::Sync& sync);
  Task<> perform(const scenario::Expect& expect);

  EventQueue& events_;
  Workload& workload_;
  Buffers& buffers_;
  StepLog& log_;
  std::uint32_t thread_;
  std::size_t process_;
  driver::HostThread host_;
  driver::Placement placement_{host_};
  Random seeds_;
  std::deque<driver::CommandPtr> queued_;
  std::map<std::size_t, Time> repeat_starts_;  // by depth

  const scenario::Step* step_ = nullptr;
  std::optional<StepLog::Ticket> ticket_;  // of the current step
  driver::Commands mirror_copies_;         // that it has needed
  bool is_implicit_ = false;
  bool is_handed_on_ = false;  // something else closes the ticket
  Time step_start_{};
};

}  // namespace uvasim::frontend
