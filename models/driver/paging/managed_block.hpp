#pragma once

#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "models/driver/paging/thrash_record.hpp"
#include "models/driver/spaces/process_tables.hpp"

namespace uvasim::driver {

struct ManagedBlock;
struct ManagedRange;

/// What one processor has of a block.
struct Residence {
  PageMask resident;
  PageMask remote;                              // on the host, and mapped by this GPU over its link
  std::optional<Extent> chunk;                  // a GPU's frames for the whole block
  std::list<ManagedBlock*>::iterator in_queue;  // for eviction, while it has a chunk
  std::uint32_t remote_accesses = 0;
};

/// Up to 2 MiB of managed memory. A page that is resident in several places is read-only in all.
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

  bool is_read_mostly = false;
  std::optional<Side> preferred_location;
  std::set<DeviceId> accessed_by;
  ThrashRecord thrashing;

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

/// A managed allocation. Its frames on the host are kept for it, wherever its pages are.
struct ManagedRange {
  ManagedRange(EventQueue& events, AllocationPtr memory, ProcessTables& process)
      : allocation(std::move(memory)), tables(process) {
    for (std::uint64_t offset = 0; offset < allocation->mapped_bytes; offset += block_bytes) {
      blocks.emplace_back(events, *this, offset,
                          std::min(block_bytes, allocation->mapped_bytes - offset));
    }
  }

  AllocationPtr allocation;
  ProcessTables& tables;
  std::deque<ManagedBlock> blocks;
  std::map<DeviceId, Extents> host_frames_on_bus;
  bool is_released = false;
};

/// Keeps the block's range alive.
using BlockPtr = std::shared_ptr<ManagedBlock>;

}  // namespace uvasim::driver
