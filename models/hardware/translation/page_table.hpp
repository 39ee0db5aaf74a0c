#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_set>

#include "models/hardware/translation/range_table.hpp"
#include "models/hardware/translation/table_format.hpp"

namespace uvasim {

/// The mappings of one address space, as a table in simulated memory.
class PageTable {
 public:
  static constexpr std::uint32_t entry_bytes = 8;
  static constexpr std::uint64_t promoted_page_size = 2 * MiB;

  static constexpr bool in_reach(VirtualAddress address) {
    return address.value >> max_address_bits == 0;
  }

  /// The tables are taken from `frames`, which lie in `memory`.
  PageTable(SpaceId id, ByteStore& memory, RangeAllocator& frames,
            const TableSettings& settings = {}, const std::optional<Context>& owner = {});
  /// One that someone else writes.
  PageTable(SpaceId id, std::unique_ptr<TableFormat> format)
      : id_(id), format_(std::move(format)) {}

  SpaceId id() const { return id_; }
  bool promotes() const { return promotes_; }
  const TableFormat& format() const { return *format_; }
  const RangeTable& ranges() const { return ranges_; }

  /// Maps a range of whole 4 KiB pages, in the largest pages up to `max_page_size` that fit. With
  /// promotion, 2 MiB pages are always allowed.
  void map(VirtualAddress address, PhysicalAddress target, std::uint64_t bytes,
           std::uint64_t max_page_size, bool writable = true);
  /// Removes the pages of a range, and unless told not to, the tables that this empties. TLBs are
  /// not told.
  void unmap(VirtualAddress address, std::uint64_t bytes, bool keeps_tables = false);

  /// A whole walk that takes no time and leaves no trace.
  std::optional<Translation> look_up(VirtualAddress address) const;

  /// Clears the accessed bit of the 2 MiB around an address, and returns what it was. Only a walk
  /// sets it again, so TLBs must forget those pages.
  bool take_accessed(VirtualAddress address) {
    return unaccessed_.insert(region_of(address)).second;
  }
  void note_walk(VirtualAddress address) const {
    if (!unaccessed_.empty()) unaccessed_.erase(region_of(address));
  }

 private:
  static std::uint64_t region_of(VirtualAddress address) {
    return address.value / promoted_page_size;
  }

  SpaceId id_;
  bool promotes_ = false;
  std::unique_ptr<TableFormat> format_;
  RangeTable ranges_;
  mutable std::unordered_set<std::uint64_t> unaccessed_;
};

}  // namespace uvasim
