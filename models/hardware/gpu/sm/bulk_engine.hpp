#pragma once

#include <deque>

#include "models/hardware/gpu/memory/load_store_unit.hpp"
#include "models/hardware/gpu/sm/resident_warp.hpp"

namespace uvasim::gpu {

/// An SM's engine for bulk copies, which NVIDIA calls TMA. It takes them in order, and is one more
/// client of the load/store unit, so its lines pass the same TLBs and links as the warps'. It runs
/// at the end of each window, alone.
class BulkEngine {
 public:
  BulkEngine(SharedParts& shared, unsigned sm, LoadStoreUnit& lsu);

  /// Takes the copies that a warp has started.
  void add(ResidentWarp& warp, const simt::Signal& signal, Cycle cycle);
  bool has_orders() const { return !orders_.empty(); }
  /// When it has next to run, or `never`.
  Cycle next_start() const;
  /// Issues the accesses that start in [begin, end). Returns the warps for which that may have
  /// ended a wait.
  WarpMask run(Cycle begin, Cycle end, Grid::Shown& shown);
  /// For one that had been left in flight.
  void end_access(ResidentWarp& warp, const AccessInFlight& access, const simt::MemoryAccess* kept);

 private:
  struct Order {
    ResidentWarp* warp = nullptr;
    std::uint32_t copies = 0;
    std::optional<std::uint8_t> group;
    Cycle start = 0;
  };

  void issue(Order& order, Grid::Shown& shown);
  void close_first();

  SharedParts& shared_;
  unsigned sm_;
  LoadStoreUnit& lsu_;
  double line_interval_;
  std::deque<Order> orders_;
  double free_ = 0;
  bool awaits_map_ = false;
};

}  // namespace uvasim::gpu
