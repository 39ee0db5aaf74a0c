#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "models/hardware/memory/extent.hpp"
#include "sim/base/address.hpp"
#include "sim/base/dma_direction.hpp"
#include "sim/base/lookup.hpp"
#include "sim/base/units.hpp"
#include "sim/transport/scope_guard.hpp"

namespace uvasim::driver {

using DeviceId = std::size_t;
/// A device, or nothing for the host.
using Side = std::optional<DeviceId>;

/// Unless it is the host, or among them already.
inline void add_device(std::vector<DeviceId>& devices, Side side) {
  if (side && !is_among(*side, devices)) devices.push_back(*side);
}

/// An address, and whose space it is in. That matters only where spaces are separate.
struct Pointer {
  Side side;
  VirtualAddress address;

  Pointer operator+(std::uint64_t bytes) const { return {side, address + bytes}; }
};

enum class MemoryKind : std::uint8_t { pageable, pinned, managed, device };

/// How the pages of an allocation go to the processors that use them.
enum class PagingStyle : std::uint8_t {
  managed,
  by_faults,  // pageable memory under HMM: as managed, but the CPU maps only its own memory
  coherent,   // pageable memory in the process's own table, whose entries may point to a GPU
};

enum class Right : std::uint8_t { none, read, write };

struct Allocation;
struct Borrowed;

struct AllocationRequest {
  /// Another allocation's frames, which last for as long as any view of them does.
  struct View {
    std::shared_ptr<Allocation> frames;
    std::optional<VirtualAddress> at;  // in a reserved range; no side then has a right to it yet
  };

  std::string name;
  std::uint64_t bytes = 0;
  MemoryKind kind = MemoryKind::pageable;
  DeviceId device = 0;  // for MemoryKind::device, and the one that `stands_in` is for
  std::optional<std::uint64_t> page_size;
  std::optional<std::uint64_t> below;   // a limit on the frames of pinned and managed memory
  bool is_internal = false;             // the driver's own, and so not in `driver.pinned_bytes`
  std::optional<VirtualAddress> at;     // for pages that a program already has, their address
  bool is_read_only = false;            // to GPUs
  std::optional<std::size_t> expander;  // the memory node that has the host's frames
  bool stands_in = false;       // a design has put it on the host, in place of a device's buffer
  bool is_uncounted = false;    // not yet in `driver.pinned_bytes`
  bool is_half = false;         // of a mirrored buffer
  bool is_of_pair = false;      // a program's, which a design may put elsewhere than on its device
  bool is_only_frames = false;  // for views: nothing maps it
  std::optional<View> view_of;
};

/// Where the pages of an allocation lie, by their offset from its first page.
class Extents {
 public:
  void add(std::uint64_t offset, Extent extent) {
    if (auto before = extents_.lower_bound(offset); before != extents_.begin()) {
      auto& [start, last] = *--before;
      if (start + last.bytes == offset && last.address + last.bytes == extent.address) {
        last.bytes += extent.bytes;
        return;
      }
    }
    extents_[offset] = extent;
  }

  /// What lies from `offset` to the end of its extent.
  std::optional<Extent> from(std::uint64_t offset) const {
    auto after = extents_.upper_bound(offset);
    if (after == extents_.begin()) return std::nullopt;
    const auto& [start, extent] = *--after;
    if (offset - start >= extent.bytes) return std::nullopt;
    return Extent{extent.address + (offset - start), extent.bytes - (offset - start)};
  }

  auto begin() const { return extents_.begin(); }
  auto end() const { return extents_.end(); }
  bool empty() const { return extents_.empty(); }

 private:
  std::map<std::uint64_t, Extent> extents_;
};

/// How a device reaches an allocation that is not in its own memory.
struct Grant {
  Extents on_bus;  // kept when the grant ends, since the device may still use them
  bool is_active = false;
  bool is_by_pasid = false;
};

/// What Linux's DMA API has mapped of an allocation. It is kept when it ends, as a Grant is.
struct DmaMapping {
  std::uint64_t bytes = 0;
  DmaDirection direction = DmaDirection::both;
  std::uint64_t lead = 0;  // from its first page to its first byte
  Extents on_bus;          // from that page
  std::shared_ptr<Borrowed> bounce;
  bool is_active = true;
};

struct Allocation {
  AllocationRequest request;
  VirtualAddress address;  // in its owner's space
  std::uint64_t page_size = 0;
  VirtualAddress first_page;
  std::uint64_t mapped_bytes = 0;  // whole pages
  Extents frames;
  bool shares_frame = false;
  bool has_host_frames = true;  // as has a buffer of an integrated GPU
  bool is_freed = false;
  std::optional<PagingStyle> paging;  // if it migrates

  std::uint32_t views = 0;                      // of its frames
  std::optional<std::map<Side, Right>> rights;  // if only these say who reaches it
  std::set<DeviceId> registered_for;
  std::set<DeviceId> shared_with;   // as a pool's buffers are
  std::multiset<DeviceId> lent_to;  // for the length of a copy, or under HMM for good
  std::set<DeviceId> copied_by;     // those in whose streams a copy has named it
  std::map<DeviceId, Grant> grants;
  using Mappings = std::multimap<std::pair<DeviceId, std::uint64_t>, DmaMapping>;  // by offset
  Mappings mappings;
  std::uint64_t longest_mapping = 0;
  std::map<DeviceId, VirtualAddress> aliases;  // its first page, in spaces other than its owner's

  const std::string& name() const { return request.name; }
  std::uint64_t bytes() const { return request.bytes; }
  bool is(MemoryKind kind) const { return request.kind == kind; }
  Side owner() const { return is(MemoryKind::device) ? Side(request.device) : std::nullopt; }
  /// The most that is mapped for DMA as one page. The driver takes managed frames in large chunks.
  std::uint64_t chunk_size() const {
    return is(MemoryKind::managed) && mapped_bytes >= 2 * MiB ? 2 * MiB : page_size;
  }
  /// Whether the device's own MMU finds it, and may fault on it.
  bool is_paged_for(DeviceId device) const { return paging && is_granted_to(device); }
  /// The device with whose work its own is ordered.
  Side home() const { return request.stands_in ? Side(request.device) : owner(); }
  bool is_granted_to(DeviceId device) const {
    const Grant* grant = find_in(grants, device);
    return grant != nullptr && grant->is_active;
  }
  bool is_reachable_by(DeviceId device) const {
    return (owner() == device && right_of(device) != Right::none) || is_granted_to(device);
  }
  /// The most that the side may do with it, if it reaches it.
  Right right_of(Side side) const {
    if (!rights) return request.is_read_only && side ? Right::read : Right::write;
    const Right* right = find_in(*rights, side);
    return right != nullptr ? *right : Right::none;
  }

  /// How far into its first page it starts.
  std::uint64_t lead() const { return address - first_page; }
  VirtualAddress address_on(Side side) const {
    const auto alias = side ? aliases.find(*side) : aliases.end();
    return alias != aliases.end() ? alias->second + lead() : address;
  }
  /// The last one that holds the byte. One that has ended counts only if nothing else reaches it.
  const Mappings::value_type* mapping_at(DeviceId device, std::uint64_t offset) const {
    const Mappings::value_type* ended = nullptr;
    for (auto entry = std::make_reverse_iterator(mappings.upper_bound({device, offset}));
         entry != mappings.rend() && entry->first.first == device &&
         offset - entry->first.second < longest_mapping;
         ++entry) {
      if (offset - entry->first.second >= entry->second.bytes) continue;
      if (entry->second.is_active) return &*entry;
      if (ended == nullptr) ended = &*entry;
    }
    return is_granted_to(device) ? nullptr : ended;
  }

  /// What the device puts on the bus for a byte and those that follow, or once did.
  std::optional<Extent> on_bus(DeviceId device, std::uint64_t offset) const {
    if (const auto* entry = mapping_at(device, offset))
      return entry->second.on_bus.from(entry->second.lead + offset - entry->first.second);
    if (const Grant* grant = find_in(grants, device)) return grant->on_bus.from(lead() + offset);
    return owner() == device ? frames.from(lead() + offset) : std::nullopt;
  }
};

/// Queued work shares an allocation, which may be freed meanwhile.
using AllocationPtr = std::shared_ptr<Allocation>;

/// A byte of an allocation.
struct Place {
  AllocationPtr allocation;
  std::uint64_t offset = 0;

  Place operator+(std::uint64_t bytes) const { return {allocation, offset + bytes}; }
  VirtualAddress on(Side side) const { return allocation->address_on(side) + offset; }
  /// In its owner's space.
  Pointer pointer() const { return {allocation->owner(), allocation->address + offset}; }
  bool has_room_for(std::uint64_t bytes) const {
    return offset <= allocation->bytes() && bytes <= allocation->bytes() - offset;
  }
};

/// An allocation that a command gives back however it ends.
struct Borrowed {
  Place start;
  ScopeGuard loan;
};

}  // namespace uvasim::driver
