#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/hardware/gpu/memory/access_table.hpp"
#include "models/hardware/gpu/memory/l1_cache.hpp"
#include "models/hardware/gpu/memory/l2_port.hpp"
#include "models/hardware/gpu/memory/memory_pipe.hpp"
#include "models/hardware/gpu/memory/own_lines.hpp"
#include "models/hardware/gpu/memory/peer_port.hpp"
#include "models/hardware/gpu/memory/remote_lines.hpp"
#include "models/hardware/gpu/memory/sm_tlb.hpp"
#include "sim/base/fetch_early.hpp"

namespace uvasim::gpu {

/// Takes a warp's access line by line through the TLB, L1 and the port to L2.
///
/// In the GPU's own memory a plain access moves its data when its line is translated, and only
/// its time is asked of L2. Atomics and strong accesses move theirs when L2 serves them, and so
/// does whatever follows them to the same line.
class LoadStoreUnit {
 public:
  /// What became of an access at its issue.
  struct Issued {
    Cycle done = 0;                        // final unless it is still in flight
    std::optional<AccessIndex> in_flight;  // then the listener hears of its end
    bool is_parked = false;
    bool has_its_data = true;
  };

  LoadStoreUnit(SharedParts& shared, unsigned sm, AccessListener& listener);

  bool is_idle() const { return accesses_.size() == 0; }
  bool is_full() const {
    return accesses_.size() >= capacity_ || remote_.is_full() || own_lines_.is_full();
  }
  /// Whether issuing the access would change nothing that other SMs share.
  bool is_own_business(const simt::MemoryAccess& access, const PageTable& table);
  /// Lets the other SMs see its plain stores.
  void commit_stores() { own_lines_.commit(); }
  /// `opened` says whose access it is.
  Issued issue(simt::MemoryAccess& access, const AccessInFlight& opened, Cycle cycle);
  /// When the warp that has just issued can go on.
  Cycle accepts_from() const {
    return std::max({pipe.accepts_from(), port.accepts_from(), peers_.accepts_from()});
  }
  /// The same for a store of the bulk engine's.
  Cycle accepts_bulk_from() const { return std::max(port.accepts_from(), peers_.accepts_from()); }
  std::size_t last_lines() const { return last_lines_; }

  /// Whether the store after a warp's `count`th follows at once, in time to join it. Under a
  /// lasting load the schedulers take turns, so the buffer must hold a store of each. Loads part
  /// the warps, so that the first few after one meet fewer others.
  bool takes_next_store(unsigned count) const {
    constexpr unsigned most_in_a_row = 4;
    constexpr unsigned early_stores = 8;
    const SmSettings& sm = shared_.settings.sm;
    const bool is_early = count < early_stores;
    if (last_lines_ * (is_early ? 2 : sm.schedulers) <= sm.store_lines)
      return count % most_in_a_row != 0;
    return is_early && count % 2 != 0 && 3 * last_lines_ < 2 * std::size_t{sm.store_lines};
  }

  /// Before serve(), to make that quicker.
  void foresee(const LineRequest& request) {
    if (request.purpose == LineRequest::Purpose::leave_device) return;
    shared_.warmed.warm(request.line);
    fetch_early(&accesses_[request.index], sizeof(AccessInFlight));
    if (request.purpose == LineRequest::Purpose::fill) l1_.warm(L1Cache::Slot{request.l1_slot});
  }
  /// Null for a request that leaves the device.
  const AccessInFlight* access_of(const LineRequest& request) {
    return request.purpose == LineRequest::Purpose::leave_device ? nullptr
                                                                 : &accesses_[request.index];
  }
  /// Carries out a request of this SM that has left the calendar.
  void serve(const LineRequest& request, Cycle cycle);

  void start_kernel(std::uint64_t shared_bytes);
  /// After an acquire, nothing older may be read.
  void invalidate_l1() { l1_.invalidate(); }
  /// Some page is no longer where it was.
  void forget_remote_lines() {
    if (l1_.has_held_bytes()) l1_.invalidate();
  }

  Desk* desk;
  MemoryPipe pipe;
  L2Port port;

 private:
  void issue_global(AccessIndex index, simt::MemoryAccess& access, const PageTable& table,
                    Cycle cycle);
  void issue_local(AccessIndex index, const simt::MemoryAccess& access, Cycle cycle);
  void warm(const LineAccess& part, PhysicalAddress line) const {
    l1_.warm(line);
    shared_.memory.warm(line +
                        static_cast<unsigned>(std::countr_zero(part.sectors)) * sector_bytes);
  }
  unsigned passes_of(const simt::MemoryAccess& access, std::span<const LineAccess> parts) const;
  Cycle time_within_sm(const simt::MemoryAccess& access, Cycle cycle);
  void foresee(const SmTlb::ParkedLine& parked, PhysicalAddress line);
  void resume(const SmTlb::ParkedLine& parked, std::optional<SmTlb::Hit> hit);

  void commit(AccessIndex index, simt::MemoryAccess& access, const LineAccess& part,
              SmTlb::Hit where);
  void commit_remote(AccessIndex index, simt::MemoryAccess& access, const LineAccess& part,
                     SmTlb::Hit where);
  void load_through_l1(LineRequest request);
  void store_through_l1(const LineRequest& request);
  void buffer_store(const LineRequest& request);
  void send(const LineRequest& request, const simt::MemoryAccess* atomic = nullptr);
  TimedAccess act_at_home(const LineRequest& request, TimedAccess timed);
  std::uint32_t& requests_to_home(PhysicalAddress line);
  bool must_go_home(PhysicalAddress line) {
    return all_requests_to_home_ > 0 && requests_to_home(line) > 0;
  }

  PeerPort peers_;
  SharedParts& shared_;
  unsigned sm_;
  std::uint8_t side_;  // of L2
  std::size_t capacity_;
  Cycle l1_latency_;
  Cycle l2_latency_;
  SmTlb tlb_;
  AccessTable accesses_;
  L1Cache l1_;
  OwnLines own_lines_;
  RemoteLines remote_;
  std::size_t last_lines_ = 0;  // of the last global access
  std::uint32_t all_requests_to_home_ = 0;
  std::vector<std::uint32_t> requests_to_home_;  // by a hash of the line
};

}  // namespace uvasim::gpu
