#pragma once

#include <cstdint>
#include <vector>

#include "models/hardware/common/context.hpp"
#include "models/hardware/common/journal.hpp"
#include "sim/transport/timed_access.hpp"

namespace uvasim {

struct MemorySettings {
  std::uint64_t size = 16 * GiB;
  Bandwidth bandwidth{51.2e9};
  double efficiency = 0.9;
  double write_efficiency = 1;
  Latency latency = Latency::of(50ns);
  std::uint32_t channels = 4;
  std::uint32_t banks = 16;
  std::uint32_t row_size = 1024;
  std::uint32_t burst_size = 64;
  Latency activate_interval = Latency::of(6ns);
  Latency refresh_interval = Latency::of(3900ns);
  Latency refresh_time = Latency::of(0ns);

  void declare(SettingsDeclarer& declarer);
};

/// DRAM's timing. Rows are dealt out over the channels; each channel has a data bus, a row open
/// in each bank, and a limit on how often it opens another. Banks are refreshed in turn, and a
/// read of one waits for that without holding up the others.
class Dram {
 public:
  Dram(const Context& context, const MemorySettings& settings, Frequency clock);

  /// A read is complete when its data is back, and a write when the bus has taken it.
  Time serve(const TimedAccess& access, Time time);
  /// For a stream of bytes that is not timed.
  void count(bool is_write, std::uint64_t bytes) {
    (is_write ? written_bytes_ : read_bytes_) += bytes;
    activations_ += bytes >> row_bits_;
    bus_busy_ += (is_write ? write_burst_time_ : burst_time_) *
                 static_cast<std::int64_t>(bytes >> burst_bits_);
  }
  /// For how long accesses have waited for their channels' buses and used them, summed.
  Time occupied() const { return occupied_; }

 private:
  struct Channel {
    Time bus_free{};
    Time may_activate{};
  };

  Time transfer(std::uint64_t row, Time duration, Time time);
  Time refresh_wait(std::uint64_t row, Time time) const;

  Witness witness_;
  Time latency_;
  Time activate_interval_;
  int row_bits_;
  int burst_bits_;
  Time burst_time_;
  Time write_burst_time_;
  Time refresh_interval_;
  Time refresh_time_;
  std::vector<Channel> channels_;
  std::vector<std::uint64_t> open_rows_;  // by channel and bank

  Counter read_bytes_ = 0;
  Counter written_bytes_ = 0;
  Counter activations_ = 0;
  Time bus_busy_{};
  Time bus_wait_{};  // of the last transfer, from when its row was open
  Time occupied_{};
};

}  // namespace uvasim
