#pragma once

#include <algorithm>
#include <cstdint>

#include "models/hardware/common/context.hpp"

namespace uvasim {

struct StageSettings {
  Bandwidth bandwidth{4e9};
  Latency latency = Latency::of_cycles(64);

  void declare(SettingsDeclarer& declarer) {
    declarer.bandwidth("bandwidth", bandwidth, "At which the streaming stage takes data");
    declarer.latency("latency", latency, "The depth of its pipeline");
  }
};

/// The user's own logic on an FPGA, which data can pass between its read and its write. It leaves
/// the bytes as they are.
class StreamingStage {
 public:
  StreamingStage(const Context& context, const StageSettings& settings, Frequency clock)
      : bandwidth_(settings.bandwidth), latency_(settings.latency.time(clock)) {
    context.add_statistic("bytes", bytes_, "Passed through the streaming stage");
    context.add_server(Limit::stage, "streaming stage", users_,
                       [this] { return bandwidth_.time_of(static_cast<double>(bytes_)); });
  }

  /// When bytes that arrive at `time` have left.
  Time pass(std::uint64_t bytes, Time time, Flow flow) {
    users_.note(flow);
    bytes_ += bytes;
    free_ = std::max(free_, time) + bandwidth_.time_of(static_cast<double>(bytes));
    return free_ + latency_;
  }

 private:
  Bandwidth bandwidth_;
  Time latency_;
  Time free_{};
  Users users_;
  Counter bytes_ = 0;
};

}  // namespace uvasim
