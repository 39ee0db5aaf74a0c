#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "models/hardware/gpu/memory/access_table.hpp"
#include "models/hardware/gpu/memory/l1_cache.hpp"

namespace uvasim::gpu {

/// An SM's accesses to the memory of the host or of another device. They bypass L2, and their
/// bytes travel over the bus.
class RemoteLines : public RemotePort::Sender {
 public:
  using TransferIndex = std::uint32_t;

  RemoteLines(SharedParts& shared, AccessTable& accesses, L1Cache& l1);

  bool is_full() const { return transfers_.lent() >= shared_.settings.sm.remote_lines; }

  /// A line of an access, with its place in L1 if that may keep it.
  struct Line {
    simt::MemoryAccess& access;
    LineAccess part;
    PhysicalAddress address;
    std::optional<L1Cache::Slot> slot;
  };

  /// Gives the line its place. A load takes from there the sectors that are there, and waits for
  /// those that are under way. Leaves the rest in `line`, and returns whether that is nothing.
  bool pass_l1(AccessIndex index, Line& line);
  /// Opens a line of the access, and returns the transfer that must be sent for it.
  TransferIndex open(AccessIndex index, const Line& line);
  /// Adds a store to a transfer that has not been sent.
  void join(TransferIndex transfer, AccessIndex index, const Line& line);
  /// Once the access has been kept.
  void send(TransferIndex index, Time time);

 private:
  struct Rider {
    AccessIndex access = 0;
    LineAccess part;
  };
  struct alignas(64) Transfer {
    PhysicalAddress line;
    Rider asker;
    simt::MemoryAccess* access = nullptr;  // the asker's, once it has been sent
    std::uint8_t lane_bytes = 0;           // of that
    std::uint32_t open_requests = 0;
    std::optional<L1Cache::Slot> slot;  // that it is to fill
    std::uint32_t earlier_fetch = 0;    // of that slot, plus one
    TranslationUses::Ticket ticket = 0;
    simt::AccessKind kind = simt::AccessKind::load;
    bool keeps_bytes = false;
    pcie::BusStatus status = pcie::BusStatus::done;
    std::vector<Rider> riders;  // that came later
    ByteMask stored = 0;
    L1Cache::Bytes bytes{};
  };

  void open_line(AccessIndex index, const Line& line);
  /// Whether its slot still waits for it.
  bool end_fetch(TransferIndex index);
  unsigned passes_of(const simt::MemoryAccess& atomic, const Rider& asker);
  pcie::BusRequest request_of(TransferIndex index, LinePiece piece) override;
  void take_answer(TransferIndex index, pcie::BusStatus status, Time time) override;
  void foresee_answer(TransferIndex index) override;

  SharedParts& shared_;
  AccessTable& accesses_;
  L1Cache& l1_;
  Cycle on_chip_latency_;
  Pool<Transfer> transfers_;
};

}  // namespace uvasim::gpu
