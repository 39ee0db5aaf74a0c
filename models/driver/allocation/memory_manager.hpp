#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "models/driver/paging/pager.hpp"
#include "models/driver/spaces/access_grants.hpp"

namespace uvasim::driver {

/// A process's allocations and their frames. Only page faults and evictions take simulated time.
class MemoryManager : public cpu::Process, private DriverPart {
 public:
  MemoryManager(const DriverPart& shared, Pager& pager, Pasid pasid);

  AddressSpaces& spaces() { return spaces_; }
  ProcessTables& tables() { return tables_; }
  AccessGrants& grants() { return grants_; }

  /// Takes the time of evicting managed pages, if a GPU has no room otherwise.
  Task<AllocationPtr> allocate(AllocationRequest request);
  /// Pageable memory gets no frames until it is touched or populated.
  AllocationPtr allocate_on_host(const AllocationRequest& request);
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
  /// The pager must have released a managed allocation.
  void free(const AllocationPtr& allocation);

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
  AllocationPtr place(const AllocationRequest& request);
  std::uint64_t page_size_for(const AllocationRequest& request) const;
  void give_frames(Allocation& allocation);
  void add_frames(Allocation& allocation, std::uint64_t offset, std::uint64_t bytes);
  std::uint64_t promote(Allocation& allocation, VirtualAddress address);
  void share_frame(Allocation& allocation);
  void map_on_host(const Allocation& allocation, std::uint64_t offset, Extent frames);
  void release(Allocation& allocation);
  Task<> serve_page_request(VirtualAddress address, std::function<void(bool)> answer);

  Pager& pager_;
  AddressSpaces spaces_;
  ProcessTables tables_;
  AccessGrants grants_;
  Semaphore page_request_queue_{events_, 1};
  TaskGroup tasks_{events_};
};

}  // namespace uvasim::driver
