#pragma once

#include <deque>
#include <span>
#include <vector>

#include "models/driver/paging/fault_service.hpp"
#include "models/driver/terms/requests.hpp"

namespace uvasim::driver {

/// Managed memory: pages that go to whichever processor uses them.
class Pager : private DriverPart {
 public:
  explicit Pager(const DriverPart& shared);

  /// Its pages are nowhere until they are first touched, or until start_on_host().
  void adopt(const AllocationPtr& allocation, ProcessTables& tables);
  void start_on_host(const Allocation& allocation);
  /// Gives up its pages, if it is managed. `then` takes away what else the caller has to, so that
  /// one wait for invalidations serves both.
  Task<> release(const Allocation& allocation, std::function<void()> then);

  Task<> serve_host_fault(Pasid pasid, VirtualAddress address, bool is_write);
  Task<> prefetch(Place start, std::uint64_t bytes, Side to);
  /// Advice holds for each block that the range touches.
  Task<> advise(Place start, std::uint64_t bytes, Advice advice);
  /// Evicts until a GPU has so much free in pieces of `unit`, or nothing is left to evict.
  Task<> make_room(DeviceId gpu, std::uint64_t bytes, std::uint64_t unit);

  bool has_adopted() const { return has_adopted_; }
  /// For observers. Null unless the allocation is managed and not yet released.
  const ManagedRange* range_of(const Allocation& allocation) const {
    return ranges_.find(allocation).get();
  }
  /// Looks from outside the machine.
  void read(const Allocation& allocation, std::uint64_t offset, std::span<std::byte> out);

 private:
  struct BlockPart {
    BlockPtr block;
    PageMask pages;
  };

  std::vector<BlockPart> parts_of(const Place& start, std::uint64_t bytes) const;
  Task<> prefetch_part(BlockPart part, Side to);

  bool has_adopted_ = false;
  ManagedRanges ranges_;
  Migrator migrator_;
  FaultResolver resolver_;
  std::deque<FaultService> services_;
};

}  // namespace uvasim::driver
