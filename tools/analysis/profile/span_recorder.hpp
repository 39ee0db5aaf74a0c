#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "models/driver/driver.hpp"
#include "tools/analysis/report/timeline/span_log.hpp"

namespace uvasim::profile {

/// Turns what the driver does into the spans of threads, streams and engines.
class SpanRecorder {
 public:
  /// A command that is queued or under way.
  struct Work {
    report::Span span;
    std::uint64_t order = 0;
    std::string stream;  // empty if its thread does it
    std::string device;
    std::string engine;
    const DmaEngine* queue = nullptr;       // an engine that does one job at a time
    std::vector<Time*> accounts;            // that its time is added to
    std::uint64_t* byte_account = nullptr;  // and its bytes, if it completes
    bool has_started = false;
  };

  explicit SpanRecorder(const driver::ObservedRun& run) : run_(run) {}

  void queue(std::uint32_t thread, const driver::Command& command,
             const std::vector<driver::DeviceId>& devices, const std::string& stream);
  void start(const driver::Command& command);
  void end(const driver::Command& command);

  /// These say what the command that has just started does, and give it if there is one.
  Work* describe(const driver::Transfer& transfer);
  Work* describe(const driver::DmaRequest& request, const std::string& buffer);
  Work* describe(const driver::StartingKernel& kernel, const std::string& name);

  void note_activity(Activity activity, int step);
  void add_host_work(std::uint32_t thread, Activity activity, Time start);
  void add_fault_batch(driver::DeviceId gpu, std::uint64_t faults, Time start);
  void add(const driver::Migration& migration);

  /// Ends what is under way, and names spans after the steps that they are.
  void finish(const Result& result, report::Timeline& timeline);

 private:
  Time now() const { return run_.environment.events.now(); }
  const std::string& name_of(driver::Side side) const { return run_.driver.hardware.name_of(side); }
  std::string in_process(std::uint32_t thread, const std::string& name) const;
  std::string thread_name(std::uint32_t thread) const;
  Work* describe_started(report::Span::Kind kind, std::string name, std::uint64_t bytes);
  void put_on_engine(Work& work, driver::DeviceId device, CopyDirection direction) const;
  void record(Work& work, bool is_complete);

  driver::ObservedRun run_;
  report::SpanLog log_;
  std::map<const driver::Command*, Work> work_;
  std::uint64_t queued_ = 0;
  Work* just_started_ = nullptr;
  int faults_under_way_ = 0;
  Time faults_since_{};
  std::map<const DmaEngine*, Time> engines_free_;
};

}  // namespace uvasim::profile
