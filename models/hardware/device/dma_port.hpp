#pragma once

#include <cstddef>
#include <deque>
#include <optional>
#include <span>

#include "models/hardware/device/bus_interface.hpp"
#include "models/hardware/memory/memory_system.hpp"
#include "sim/transport/task.hpp"

namespace uvasim {

/// The logic that starts transfers, one at a time.
struct DmaChannel {
  Time next_start{};
  Time busy{};
};

/// What an engine's own logic adds to its transfers over the bus.
struct EngineTiming {
  Time read_interval{};
  Time write_interval{};
  std::optional<Bandwidth> data_path;  // lengthens those intervals by each transfer's bytes
  Time latency{};
  std::optional<Bandwidth> buffering;   // each transfer is stored, and forwarded at this rate
  std::optional<Bandwidth> write_path;  // as `data_path`, for writes alone
  DmaChannel* for_reads = nullptr;      // if other engines take turns there
  DmaChannel* for_writes = nullptr;
};

/// An engine's way to a physical address: into the device's own memory, or over the bus in bursts.
class DmaPort {
 public:
  /// For a module that is being built.
  DmaPort(EventQueue& events, MemorySystem& memory, BusInterface& bus,
          const EngineTiming& timing = {});

  /// To be awaited, for a pcie::BusStatus.
  auto transfer(bool is_write, PhysicalAddress address, std::span<std::byte> data) {
    return answer<pcie::BusStatus>(
        [=, this](pcie::Requester::Done done) { start(is_write, address, data, std::move(done)); });
  }
  bool is_own(PhysicalAddress address, std::uint64_t bytes = 1) const {
    return own_.contains(address, bytes);
  }
  /// What its own logic has taken to start transfers.
  Time busy() const { return std::max(for_reads_.busy, for_writes_.busy); }

  Flow flow = Flow::control;  // of the transfers to come
  std::size_t sharers = 1;    // how many of those will be under way at once

 private:
  struct Transfer {
    pcie::Requester::Done done;
    bool is_write = false;
    PhysicalAddress address;
    std::span<std::byte> data;
    std::size_t open_bursts = 0;
    pcie::BusStatus status = pcie::BusStatus::done;
  };
  using TransferIndex = Pool<Transfer>::Index;

  void start(bool is_write, PhysicalAddress address, std::span<std::byte> data,
             pcie::Requester::Done done);
  void book_waiting();
  void book(TransferIndex index);
  void send_bursts(TransferIndex index);
  void end_burst(TransferIndex index, pcie::BusStatus status);

  EventQueue& events_;
  Extent own_;
  MemoryPort memory_;
  BusClient bus_;
  const pcie::BusMaster& to_host_;
  EngineTiming timing_;
  DmaChannel own_channel_;
  DmaChannel& for_reads_ = timing_.for_reads != nullptr ? *timing_.for_reads : own_channel_;
  DmaChannel& for_writes_ = timing_.for_writes != nullptr ? *timing_.for_writes : own_channel_;
  std::deque<TransferIndex> waiting_;  // for their turn at a shared channel
  Time turn_ends_{};
  Pool<Transfer> transfers_;
};

}  // namespace uvasim
