#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <unordered_set>

#include "models/hardware/device/direct_port.hpp"
#include "models/hardware/gpu/memory/shared_parts.hpp"
#include "sim/ptx/simt/direct_memory.hpp"

namespace uvasim::gpu {

/// Where the host keeps the pages that untimed blocks have used. It is as true as a TLB: what is
/// shot down there, or withdrawn from DMI, goes here too.
class PageDirectory {
 public:
  /// What a footprint finds at a page.
  enum class State : std::uint8_t {
    own,
    remote,
    counted,   // remote, and an access counter wants to hear of it
    unmapped,  // in the GPU's table
    absent,    // at the far end
  };
  struct Stretch {
    State state;
    std::uint64_t bytes;  // from the address on, that are the same
  };

  PageDirectory(SharedParts& shared, DirectPort& port);

  /// Only what is known already, so that several threads may ask at once.
  simt::DirectPage known(SpaceId space, std::uint64_t address, bool is_write) const;
  simt::DirectPage find(const PageTable& table, std::uint64_t address, bool is_write,
                        bool will_fill);
  /// The same for whoever needs no bytes.
  Stretch probe(const PageTable& table, VirtualAddress address, bool is_write);

  void invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes);
  /// Grows whenever a pointer that was given may have gone bad.
  std::uint64_t withdrawals() const { return epochs_[0] + epochs_[1] + epochs_[2]; }
  /// The chunks of its own memory that first got bytes through find().
  std::uint64_t chunks_made() const { return chunks_made_; }

 private:
  static constexpr std::uint64_t region_bytes = simt::DirectPage::large;
  static constexpr std::size_t region_pages = region_bytes / simt::DirectPage::small;
  /// Pointers of one kind are withdrawn together.
  enum Kind : std::uint8_t { kept, unwritten, remote };

  struct Page {
    std::byte* bytes = nullptr;
    std::uint32_t epoch = 0;
    Kind kind = kept;
    bool is_writable = false;
  };
  struct Region {
    Page whole;
    std::unique_ptr<std::array<Page, region_pages>> pages;
  };
  /// Of a region's pages, for reading or for writing.
  struct Probed {
    std::bitset<region_pages> own;
    std::bitset<region_pages> remote;
    std::uint32_t epoch = 0;        // of the remote ones
    State whole = State::unmapped;  // unless all are own, or all remote
  };

  static std::uint64_t key_of(SpaceId space, std::uint64_t address) {
    return page_key(space, {address}, std::countr_zero(region_bytes));
  }
  bool holds(const Page& page, bool is_write) const {
    return page.bytes != nullptr && page.epoch == epochs_[page.kind] &&
           (page.is_writable || !is_write);
  }
  void withdraw(bool is_own, std::uint64_t first, std::uint64_t last);

  SharedParts& shared_;
  DirectPort& port_;
  std::unordered_map<std::uint64_t, Region> regions_;
  std::array<std::unordered_map<std::uint64_t, Probed>, 2> probed_;
  std::unordered_set<std::uint64_t> kept_chunks_;
  std::array<std::uint32_t, 3> epochs_{};
  std::uint64_t chunks_made_ = 0;
};

}  // namespace uvasim::gpu
