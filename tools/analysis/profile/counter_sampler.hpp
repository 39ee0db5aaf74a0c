#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "models/machine/machine.hpp"
#include "tools/analysis/report/timeline/timeline.hpp"

namespace uvasim::profile {

/// Follows the bytes on each link, the misses of each TLB and the busy time of each part.
class CounterSampler {
 public:
  CounterSampler(const Environment& environment, const Machine& machine);
  CounterSampler(const CounterSampler&) = delete;
  CounterSampler& operator=(const CounterSampler&) = delete;

  /// A program's thread brings a core, and so more TLBs.
  void find_tlbs();
  /// Adds what has happened since the last reading to the last interval.
  void read();
  /// After the counters have been reset.
  void start_afresh();
  /// Makes one interval of each two.
  void halve();
  void extend_to(std::size_t intervals);

  /// Those in which anything happened.
  std::vector<report::Series> take();

 private:
  using Amounts = std::vector<double> report::Series::*;

  struct Probe {
    std::size_t series = 0;
    Amounts amounts = nullptr;
    std::function<double()> total;
    double last = 0;
  };

  /// Into the series that was added last.
  void follow(std::function<double()> total, Amounts amounts = &report::Series::amounts);
  void follow_link(std::size_t link, const char* way, std::uint64_t LinkUse::*bytes,
                   Time LinkUse::*busy);
  std::vector<double>& amounts_of(const Probe& probe) {
    return series_[probe.series].*probe.amounts;
  }

  const Statistics& statistics_;
  const Machine& machine_;
  std::map<std::string, std::vector<const Counter*>> tlb_misses_;
  std::vector<LinkUse> links_;  // as last read
  std::vector<report::Series> series_;
  std::vector<Probe> probes_;
};

}  // namespace uvasim::profile
