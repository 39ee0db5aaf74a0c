#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "models/hardware/gpu/memory/access_table.hpp"
#include "models/hardware/gpu/memory/l1_cache.hpp"

namespace uvasim::gpu {

/// An SM's accesses to the memory of the host or of another device. They bypass L2, and their
/// bytes travel over the bus.
class RemoteLines {
 public:
  using TransferIndex = std::uint32_t;

  RemoteLines(SharedParts& shared, AccessTable& accesses, L1Cache& l1);

  bool is_full() const { return transfers_.lent() >= shared_.settings.sm.remote_lines; }

  /// Serves a load from L1 if all its sectors are there.
  bool load_from_l1(simt::MemoryAccess& access, const LineAccess& part, PhysicalAddress line);
  /// Opens a line of the access. Returns the transfer that must be sent for it, unless the line
  /// can wait for one that is under way.
  std::optional<TransferIndex> open(AccessIndex index, const simt::MemoryAccess& access,
                                    const LineAccess& part, PhysicalAddress line, bool cacheable);
  void send(TransferIndex index, Time time);
  /// What is under way now may be stale when it arrives, so later loads must ask again.
  void forget_fetches() { fetches_.clear(); }

 private:
  struct Rider {
    AccessIndex access = 0;
    LineAccess part;
  };
  struct Transfer {
    PhysicalAddress line;
    simt::AccessKind kind = simt::AccessKind::load;
    std::vector<Rider> riders;  // the first one asked for it
    L1Cache::Bytes bytes{};
    std::uint32_t open_requests = 0;
    TranslationUses::Ticket ticket = 0;
    pcie::BusStatus status = pcie::BusStatus::done;
  };

  void submit(TransferIndex index);
  void submit_reads(TransferIndex index);
  void submit_writes(TransferIndex index);
  void submit_atomics(TransferIndex index);
  void request(TransferIndex index, pcie::BusRequest request);
  void finish(TransferIndex index);
  void keep_in_l1(const Transfer& transfer);

  SharedParts& shared_;
  AccessTable& accesses_;
  L1Cache& l1_;
  Cycle on_chip_latency_;
  Pool<Transfer> transfers_;
  std::unordered_map<std::uint64_t, TransferIndex> fetches_;  // the latest cacheable one, by line
};

}  // namespace uvasim::gpu
