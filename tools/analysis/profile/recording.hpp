#pragma once

#include <deque>
#include <map>
#include <utility>

#include "tools/analysis/profile/buffer_ledger.hpp"
#include "tools/analysis/profile/counter_sampler.hpp"
#include "tools/analysis/profile/kernel_account.hpp"
#include "tools/analysis/profile/residency_recorder.hpp"
#include "tools/analysis/profile/span_recorder.hpp"

namespace uvasim::profile {

/// The recorders of a run, and the clock by which they sample it.
struct Recording {
  explicit Recording(const driver::ObservedRun& observed);

  KernelAccount& account_of(const driver::StartingKernel& kernel, const std::string& name);
  void note_activity(Activity activity, int step);
  report::Profile finish(const Result& result);

  const driver::ObservedRun run;
  SpanRecorder spans;
  CounterSampler counters;
  ResidencyRecorder residency;
  BufferLedger buffers;

 private:
  /// Closes the current interval, and gives the end of the one that has begun.
  Time sample();
  void end_warm_up();

  Time interval_ = 50ns;
  std::deque<KernelAccount> kernels_;
  std::map<std::pair<std::string, const ptx::TimingProgram*>, KernelAccount*> kernels_by_name_;
  int kernels_under_way_ = 0;
  int copies_under_way_ = 0;
  int paging_under_way_ = 0;
  Time last_activity_{};
  Time overlap_{};
};

}  // namespace uvasim::profile
