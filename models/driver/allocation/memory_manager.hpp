#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "models/driver/allocation/page_requests.hpp"
#include "models/driver/paging/pager.hpp"
#include "models/driver/spaces/access_grants.hpp"

namespace uvasim::driver {

/// A process's allocations and their frames. Only page faults and evictions take simulated time.
class MemoryManager : public cpu::Process, public RangeOwner, private DriverPart {
 public:
  MemoryManager(const DriverPart& shared, Pager& pager, Pasid pasid);

  AddressSpaces& spaces() { return spaces_; }
  ProcessTables& tables() override { return tables_; }
  AccessGrants& grants() { return grants_; }

  /// Takes the time of evicting managed pages, if a GPU has no room otherwise.
  Task<AllocationPtr> allocate(AllocationRequest request);
  /// Pageable memory gets no frames until it is touched or populated.
  AllocationPtr allocate_on_host(const AllocationRequest& request);
  /// Of frames that may be another process's.
  AllocationPtr add_view(const AllocationRequest& request);
  /// It is freed when the result ends.
  Borrowed until_done(const AllocationPtr& allocation);
  /// Slots of the bounce pool, which a device of few address bits can reach. Throws out_of_memory
  /// if that has run out.
  Borrowed borrow_bounce_slots(DeviceId device, std::uint64_t bytes);
  /// Pinned 4 KiB pages of the driver's own, for a device that may need its frames below `limit`.
  AllocationPtr allocate_low(std::string name, std::uint64_t bytes,
                             std::optional<std::uint64_t> limit);
  /// Gives every page a frame, on the host if it is managed. Returns the bytes that had none.
  std::uint64_t populate(Allocation& allocation);
  /// Has the next touch of each page of a pageable allocation fault, though it keeps its frames.
  void make_untouched(const Allocation& allocation);
  /// Pageable memory that migrates comes back to the host, and stays there from then on.
  Task<> anchor(AllocationPtr allocation);
  /// Under HMM, lets the GPUs use pageable memory that has all of its frames and does not migrate.
  void map_in_place(const AllocationPtr& allocation);
  /// The pager must have released an allocation that migrates.
  void free(const AllocationPtr& allocation);
  /// The GPU that alone holds the page of this byte, if one does.
  Side holder_of(const Place& place) const;

  /// For moving an allocation of the host: pinned pages like its own, on a memory node or not.
  Borrowed borrow_twin(const Allocation& allocation, std::optional<std::size_t> expander);
  /// Maps the twin's frames in place of the allocation's, and gives the twin those. The pager must
  /// have released a managed allocation.
  void take_frames_of(const AllocationPtr& twin, const AllocationPtr& allocation);

  /// Look from outside the machine, past its caches and TLBs, and so write first contents to
  /// an allocation that has its frames.
  void read(const Allocation& allocation, std::uint64_t offset, std::span<std::byte> out);
  void write(Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
             const Writer& writer);
  void write(Allocation& allocation, std::uint64_t offset, std::span<const std::byte> data);

  const PageTable& table() const override { return tables_.of(std::nullopt); }
  Task<> handle_page_fault(VirtualAddress address, bool is_write) override;

 private:
  bool are_peers(DeviceId one, DeviceId other) const override {
    return grants_.has_peer_access(one, other) || grants_.has_peer_access(other, one);
  }
  void reserve_frames(Allocation& allocation) override { add_missing_frames(allocation, false); }

  AllocationPtr place(const AllocationRequest& request, bool may_migrate = false);
  std::uint64_t add_missing_frames(Allocation& allocation, bool maps_them);
  /// Returns the bytes that it has mapped.
  std::uint64_t map_fresh(Allocation& allocation, VirtualAddress address, bool may_promote);
  std::uint64_t page_size_for(const AllocationRequest& request) const;
  void give_frames(Allocation& allocation);
  void add_frames(Allocation& allocation, std::uint64_t offset, std::uint64_t bytes,
                  bool maps_them = true);
  std::uint64_t promote(Allocation& allocation, VirtualAddress address);
  void share_frame(Allocation& allocation);
  void map_on_host(const Allocation& allocation, std::uint64_t offset, Extent frames);
  void release(Allocation& allocation);
  void give_back_frames(Allocation& allocation);

  Pager& pager_;
  AddressSpaces spaces_;
  ProcessTables tables_;
  AccessGrants grants_;
  PageRequests page_requests_;
};

}  // namespace uvasim::driver
