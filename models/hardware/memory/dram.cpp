#include "models/hardware/memory/dram.hpp"

#include <algorithm>
#include <bit>

#include "sim/base/spread.hpp"

namespace uvasim {

void MemorySettings::declare(SettingsDeclarer& declarer) {
  declarer.size("size", size, {0, 8 * TiB},
                "What buffers can use, page tables apart; a GPU with none uses the host's");
  declarer.bandwidth("bandwidth", bandwidth, "Peak rate of all channels together");
  declarer.real("efficiency", efficiency, {0.01, 1}, "Share of the peak that refresh leaves");
  declarer.real("write_efficiency", write_efficiency, {0.01, 1},
                "Share of that which writes reach, as the bus turns round");
  declarer.latency("latency", latency, "What a miss in the last cache adds, when DRAM is idle");
  declarer.count("channels", channels, {1, 1024}, "Channels, which work in parallel");
  declarer.count("banks", banks, {1, 1024}, "Rows that a channel keeps open");
  declarer.size("row_size", row_size, {128, 64 * KiB, true}, "Adjacent bytes in one channel's row");
  declarer.size("burst_size", burst_size, {32, 128, true}, "The least that is read or written");
  declarer.latency("activate_interval", activate_interval,
                   "Least time between two rows' opening in a channel");
  declarer.latency("refresh_interval", refresh_interval, "Between the refreshes of a bank");
  declarer.latency("refresh_time", refresh_time, "For so long a bank's reads then wait");
  declarer.follow("bandwidth", "channels");
  declarer.follow("size", "channels", SettingsDeclarer::only_upwards);
}

Dram::Dram(const Context& context, const MemorySettings& settings, Frequency clock)
    : witness_(context),
      latency_(settings.latency.time(clock)),
      activate_interval_(settings.activate_interval.time(clock)),
      row_bits_(std::countr_zero(settings.row_size)),
      burst_bits_(std::countr_zero(settings.burst_size)),
      burst_time_(settings.bandwidth.time_of(settings.burst_size * settings.channels /
                                             settings.efficiency)),
      write_burst_time_(
          settings.bandwidth.time_of(settings.burst_size * settings.channels / settings.efficiency /
                                     settings.write_efficiency)),
      refresh_interval_(std::max(settings.refresh_interval.time(clock), Time{1})),
      refresh_time_(settings.refresh_time.time(clock)),
      channels_(settings.channels),
      open_rows_(std::size_t{settings.channels} * settings.banks, ~std::uint64_t{0}) {
  context.add_statistic("read_bytes", read_bytes_, "Read from DRAM, in whole bursts");
  context.add_statistic("written_bytes", written_bytes_, "Written to DRAM, in whole bursts");
  context.add_statistic("activations", activations_, "Rows opened");
  Users& users = context.node_users();
  context.add_server(Limit::dram_bandwidth, "DRAM bandwidth", users,
                     [this] { return bus_busy_ / std::ssize(channels_); });
  context.add_server(Limit::dram_rows, "DRAM row activation", users, [this] {
    return activate_interval_ * static_cast<std::int64_t>(activations_) / std::ssize(channels_);
  });
}

Time Dram::serve(const TimedAccess& access, Time time) {
  const bool is_read = access.type == AccessType::read || access.type == AccessType::read_once;
  const int bursts_per_row_bits = row_bits_ - burst_bits_;
  const std::uint64_t end = ((access.address.value + access.bytes - 1) >> burst_bits_) + 1;
  std::uint64_t burst = access.address.value >> burst_bits_;
  const std::uint64_t bytes = (end - burst) << burst_bits_;
  (is_read ? read_bytes_ : written_bytes_) += bytes;

  Time done = time;
  Time longest_wait{};
  while (burst < end) {
    const std::uint64_t row = burst >> bursts_per_row_bits;
    const std::uint64_t next = std::min(end, (row + 1) << bursts_per_row_bits);
    const Time duration =
        (is_read ? burst_time_ : write_burst_time_) * static_cast<std::int64_t>(next - burst);
    const Time moved = transfer(row, duration, time);
    done = std::max(done, is_read ? std::max(moved, time + refresh_wait(row, time)) : moved);
    longest_wait = std::max(longest_wait, bus_wait_);
    burst = next;
  }
  occupied_ += longest_wait;
  if (is_read) done += latency_;
  if (witness_) [[unlikely]] {
    witness_.note(done - time, "DRAM {} {} bytes at {:#x}", is_read ? "reads" : "writes", bytes,
                  access.address.value);
  }
  return done;
}

Time Dram::refresh_wait(std::uint64_t row, Time time) const {
  if (refresh_time_ == Time::zero()) return {};
  const auto banks = static_cast<std::uint32_t>(open_rows_.size());
  const Time lead = refresh_interval_ * std::int64_t{spread(row, banks) * 37 % 64} / 64;
  return std::max(refresh_time_ - (time + lead) % refresh_interval_, Time::zero());
}

Time Dram::transfer(std::uint64_t row, Time duration, Time time) {
  const std::uint32_t bank = spread(row, static_cast<std::uint32_t>(open_rows_.size()));
  Channel& channel = channels_[spread(row, static_cast<std::uint32_t>(channels_.size()))];
  if (open_rows_[bank] != row) {
    open_rows_[bank] = row;
    ++activations_;
    time = std::max(time, channel.may_activate);
    channel.may_activate = time + activate_interval_;
  }
  bus_busy_ += duration;
  channel.bus_free = std::max(time, channel.bus_free) + duration;
  bus_wait_ = channel.bus_free - time;
  return channel.bus_free;
}

}  // namespace uvasim
