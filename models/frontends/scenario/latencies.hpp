#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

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
  /// For a repeat with a period, in a scenario that names no latency. Gives the round's number.
  std::uint32_t begin_round(std::uint32_t thread, bool follows_one);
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

  struct Round {
    Time start{};
    Time end{};
    bool is_whole = false;  // the last one runs on into the steps after its repeat
  };

  Record& record_of(const std::string& name);

  Context context_;
  std::span<const scenario::LatencyProbe> probes_;
  std::map<std::string, Record> records_;
  std::vector<Round> rounds_;
  std::map<std::uint32_t, std::size_t> last_rounds_;  // by thread
  Time since_{};
};

}  // namespace uvasim::frontend
