#pragma once

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>

#include "models/driver/paging/thrash_record.hpp"
#include "models/driver/policies/block_facts.hpp"
#include "models/driver/spaces/process_tables.hpp"

namespace uvasim::driver {

struct ManagedBlock;
struct ManagedRange;

/// What one processor has of a block, and what is to hold for it.
struct Residence {
  PageMask resident;
  PageMask remote;  // elsewhere, and mapped there
  PageMask preferred;
  PageMask accessed_by;
  PageMask pinned;                              // here, against thrashing
  std::optional<Extent> chunk;                  // a GPU's frames for the whole block
  std::list<ManagedBlock*>::iterator in_queue;  // for eviction, while it has a chunk
  std::uint32_t remote_accesses = 0;
  PageMask counted;  // the pages of those
};

/// Up to 2 MiB of memory that migrates. A page that is resident in several places is read-only in
/// all.
struct ManagedBlock {
  ManagedBlock(EventQueue& events, ManagedRange& owner, std::uint64_t start, std::uint64_t length)
      : range(owner),
        offset(start),
        bytes(length),
        existing(page_range(0, length / base_page_size)),
        lock(events, 1) {}

  ManagedRange& range;
  std::uint64_t offset;
  std::uint64_t bytes;
  PageMask existing;
  Semaphore lock;  // held by whoever changes where the pages are
  std::map<Side, Residence> sides;
  PageMask in_transit;  // mapped nowhere
  PageMask read_mostly;
  ThrashRecord thrashing;

  /// The pages of which this holds for some side.
  PageMask anywhere(PageMask Residence::*what) const {
    PageMask pages;
    for (const auto& entry : sides) pages |= entry.second.*what;
    return pages;
  }
  PageMask duplicated() const {
    PageMask once;
    PageMask twice;
    for (const auto& entry : sides) {
      twice |= once & entry.second.resident;
      once |= entry.second.resident;
    }
    return twice;
  }
  bool allows(Side side, std::size_t page, bool is_write) const {
    const Residence* there = find_in(sides, side);
    return there != nullptr && (there->resident[page] || there->remote[page]) &&
           !in_transit[page] && (!is_write || !duplicated()[page]);
  }
};

/// The process that a range belongs to.
class RangeOwner {
 public:
  virtual ~RangeOwner() = default;

  virtual ProcessTables& tables() = 0;
  /// Whether it has enabled peer access, in either direction.
  virtual bool are_peers(DeviceId one, DeviceId other) const = 0;
  /// Gives each page a frame on the host, and maps none.
  virtual void reserve_frames(Allocation& allocation) = 0;
};

/// An allocation that migrates. Once a GPU has used it, the host keeps frames for all of its pages.
struct ManagedRange {
  ManagedRange(EventQueue& events, AllocationPtr memory, RangeOwner& process,
               std::uint64_t page_size)
      : allocation(std::move(memory)),
        style(allocation->paging.value()),
        owner(process),
        host_page_size(page_size) {
    for (std::uint64_t offset = 0; offset < allocation->mapped_bytes; offset += block_bytes) {
      blocks.emplace_back(events, *this, offset,
                          std::min(block_bytes, allocation->mapped_bytes - offset));
    }
  }

  AllocationPtr allocation;
  PagingStyle style;
  RangeOwner& owner;
  std::uint64_t host_page_size;  // nothing smaller moves
  std::deque<ManagedBlock> blocks;
  std::map<DeviceId, Extents> host_frames_on_bus;
  bool is_released = false;

  /// Whether the side uses the process's own table for it.
  bool is_shared_with(Side side) const {
    const Grant* grant = side ? find_in(allocation->grants, *side) : nullptr;
    return style == PagingStyle::coherent && (!side || (grant != nullptr && grant->is_by_pasid));
  }
};

/// Keeps the block's range alive.
using BlockPtr = std::shared_ptr<ManagedBlock>;

inline BlockFacts facts_of(const ManagedBlock& block) {
  const Allocation& allocation = *block.range.allocation;
  return {block.range.owner.tables().pasid(), allocation.first_page + block.offset, block.bytes,
          allocation.name()};
}

/// The host's whole pages in which these lie.
inline PageMask whole_pages(const ManagedBlock& block, const PageMask& pages) {
  return widened(pages, block.range.host_page_size) & block.existing;
}

}  // namespace uvasim::driver
