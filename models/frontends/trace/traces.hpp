#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "models/frontends/trace/cpu_replay.hpp"

namespace uvasim::frontend {

/// The trace replays of a run.
class Traces {
 public:
  Traces(const Context& trace, const scenario::Scenario& scenario)
      : scenario_(scenario), totals_(trace) {}

  /// As Replay::run. Throws an InputError where the trace is damaged.
  Task<driver::CommandPtr> replay(const scenario::Trace& step, driver::HostThread& host,
                                  driver::StreamPtr stream);
  /// Ends a one-shot run for that thread's replays.
  Task<> end_lifetime(const driver::HostThread& host);

  /// Such as "ls.lackey: 34% read". May be empty.
  const std::string& progress() const { return totals_.progress; }
  void report(Result& result) const;

 private:
  /// What a thread has of one file.
  struct Use {
    HostWindows windows;
    Replay* latest = nullptr;
  };

  std::unique_ptr<Replay> make_replay(const scenario::Trace& step, driver::HostThread& host,
                                      Use& use);

  HostWindows& windows_for(const scenario::Trace& step, const driver::HostThread& host, Use& use);

  const scenario::Scenario& scenario_;
  std::map<std::pair<Pasid, std::string>, HostWindows> shared_windows_;
  TraceTotals totals_;
  std::map<std::pair<const driver::HostThread*, const trace::Source*>, Use> uses_;
  std::vector<std::unique_ptr<Replay>> replays_;
};

}  // namespace uvasim::frontend
