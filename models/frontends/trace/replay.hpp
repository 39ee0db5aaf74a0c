#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "models/driver/placement/placement.hpp"
#include "models/frontends/trace/issued_work.hpp"
#include "models/hardware/common/context.hpp"
#include "sim/base/result/result.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "sim/formats/trace/reading.hpp"

namespace uvasim::frontend {

/// What the replays of a run add up to, and how far the latest is.
struct TraceTotals {
  explicit TraceTotals(const Context& trace);

  Counter records = 0;
  Counter kernels = 0;
  Counter copies = 0;
  Counter copy_bytes = 0;
  Counter migrated_bytes = 0;
  Counter unknown_instructions = 0;
  Counter maps = 0;
  Counter unmaps = 0;
  Time mapping_time{};
  Time copy_time{};
  Time host_time{};
  Time recorded_time{};

  std::uint32_t added_cores = 0;
  std::string progress;
};

/// One host thread's replay of a `trace` step. A step that is repeated finds the same memory.
class Replay {
 public:
  struct Parts {
    const scenario::Scenario& scenario;
    driver::HostThread& host;
    TraceTotals& totals;
    std::size_t number = 0;  // tells its streams from those of other replays
  };

  Replay(const scenario::Trace& step, const Parts& parts);
  virtual ~Replay() = default;

  /// Without a stream, the thread waits for all the work and the command is null. With one, the
  /// work follows what is in that stream, and the command ends it.
  Task<driver::CommandPtr> run(driver::StreamPtr stream);
  /// At the end of a one-shot run.
  virtual Task<> end_lifetime() { co_return; }
  void report(Result& result) const;

  const scenario::Trace& step() const { return step_; }
  const driver::HostThread& host() const { return host_; }

 protected:
  virtual Task<> issue() = 0;
  /// Adds what there is to show before the reader's notes, and may add notes of its own.
  virtual void describe(Result& /*result*/, view::Section& /*section*/) const {}

  /// Starts a pass over the file.
  trace::Source& open_source();
  /// The row of a table of recorded and simulated times.
  static view::Table::Row compare_times(std::vector<std::string> cells, Time recorded,
                                        Time simulated);

  const scenario::Trace step_;
  driver::HostThread& host_;
  const driver::HostProcess& process_;
  driver::Placement placement_;
  EventQueue& events_;
  TraceTotals& totals_;
  const scenario::Scenario& scenario_;
  const driver::Side device_;  // the step's
  trace::Reading reading_;
  IssuedWork work_;
  std::uint64_t runs_ = 0;
  Time simulated_{};  // of all its runs

 private:
  Task<> end_run(Time start);
};

}  // namespace uvasim::frontend
