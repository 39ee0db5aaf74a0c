#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>

#include "models/hardware/common/context.hpp"
#include "sim/base/percentiles.hpp"
#include "sim/base/result/result.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::frontend {

/// The `latency.*` statistics: of a scenario's pairs of steps, and of named DMA steps' transfers.
class Latencies {
 public:
  Latencies(Environment& environment, std::span<const scenario::LatencyProbe> probes);

  /// What takes the times of a step's transfers.
  std::function<void(Time)> for_transfers_of(const std::string& step);
  /// Forgets all that started before now.
  void reset();
  /// Sets the statistics from the steps that have ended, and adds a section if there are any.
  void finish(Result& result);

 private:
  struct Record {
    Percentiles times;
    Counter count = 0;
    Time median{};
    Time tail{};
    Time longest{};
  };

  Record& record_of(const std::string& name);

  Context context_;
  std::span<const scenario::LatencyProbe> probes_;
  std::map<std::string, Record> records_;
  Time since_{};
};

}  // namespace uvasim::frontend
