#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/driver/host_thread.hpp"
#include "models/frontends/scenario/buffers.hpp"
#include "models/frontends/scenario/inspector.hpp"
#include "models/frontends/scenario/latencies.hpp"
#include "models/frontends/scenario/step_log.hpp"
#include "models/frontends/trace/traces.hpp"

namespace uvasim::frontend {

/// What the threads of a scenario share.
struct Workload {
  Workload(Environment& environment, const scenario::Scenario& loaded, driver::Driver& system,
           Result& result)
      : scenario(loaded),
        driver(system),
        buffers(loaded, system),
        log(environment.events, result),
        inspector(environment.events, log),
        traces({environment, "trace"}, loaded.platform, system),
        latencies(environment, loaded.latencies),
        statistics(environment.statistics) {}

  const scenario::Scenario& scenario;
  driver::Driver& driver;
  Buffers buffers;
  StepLog log;
  Inspector inspector;
  Traces traces;
  Latencies latencies;
  Statistics& statistics;
  std::map<std::pair<std::size_t, std::string>, driver::CommandPtr> events;  // by process and name
};

/// One host thread of a scenario: turns its steps into calls of the driver, and keeps mirrored
/// buffers up to date as a careful programmer would.
class ThreadRunner {
 public:
  ThreadRunner(const Context& context, Workload& workload, std::uint32_t thread);

  /// Ends when all the work that the thread queued has, or at a fault that ends the run.
  Task<> run();
  Task<> run_step(const scenario::Step& step);

 private:
  /// A buffer that a queued step names.
  struct Operand {
    Buffer* buffer = nullptr;
    Instance* instance = nullptr;
    bool is_written = false;

    driver::Pointer at(const scenario::Pointer& pointer) const {
      return instance->pointer() + static_cast<std::uint64_t>(pointer.offset);
    }
  };
  using Operands = std::vector<Operand>;

  // thread_runner.cpp
  /// A buffer that is used where its newest contents are, on the preferred side if possible.
  Operand use_in_place(scenario::BufferIndex index, Side preferred, bool is_written);
  /// Enters the current step in the result, after the copies that it needs.
  void open(std::string detail, std::uint64_t bytes = 0);
  /// Gives a mirrored buffer a half on a device, for which managed memory may have to leave.
  Task<> make_half(Buffer& buffer, Side side);
  /// Copies a mirrored buffer to `side` if that lacks its newest contents.
  Task<Operand> bring(scenario::BufferIndex index, Side side, std::string stream, bool is_written);
  driver::Queueing queueing_for(const std::string& stream, const Operands& operands) const;
  void follow(const driver::CommandPtr& command, const std::string& stream,
              const Operands& operands);

  // device_steps.cpp
  Task<> perform(const scenario::Launch& launch);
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
  Task<> perform(const scenario::HostAccess& access);
  Task<> perform(const scenario::Alloc& alloc);
  Task<> perform(const scenario::Free& free);
  Task<> perform(const scenario::Register& registration);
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
  Random seeds_;
  std::deque<driver::CommandPtr> queued_;
  std::map<std::size_t, Time> repeat_starts_;  // by depth

  const scenario::Step* step_ = nullptr;
  std::optional<StepLog::Ticket> ticket_;  // of the current step
  bool is_handed_on_ = false;              // something else closes the ticket
  Time step_start_{};
};

}  // namespace uvasim::frontend
