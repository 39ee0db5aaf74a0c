#pragma once

#include <array>
#include <bit>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/base/fetch_early.hpp"
#include "sim/base/spread.hpp"
#include "sim/ptx/simt/link_requests.hpp"
#include "sim/ptx/simt/memory_access.hpp"
#include "sim/ptx/simt/outbox.hpp"
#include "sim/ptx/simt/work.hpp"

namespace uvasim::simt {

/// Where the host keeps a page of global memory.
struct DirectPage {
  static constexpr std::uint64_t small = 4 << 10;
  static constexpr std::uint64_t large = 2 << 20;

  std::byte* bytes = nullptr;  // of its start; null if it cannot be used so
  bool is_large = false;
  bool is_remote = false;
};

class PageFinder {
 public:
  virtual ~PageFinder() = default;
  virtual DirectPage find(std::uint64_t address, bool is_write) = 0;
};

/// Global memory as untimed warps have it: each page is translated once, and its bytes then move at
/// once. An access that returns false has done nothing.
class DirectMemory {
 public:
  using Addresses = PerLane<std::uint64_t>;
  struct PageUse {
    std::uint64_t address = 0;
    bool is_write = false;
  };

  /// Unless it is `alone`, others read memory meanwhile: stores then go to the outbox, and
  /// atomics and strong accesses are refused.
  void begin(PageFinder& pages, bool alone);
  /// The host's pointers may have changed.
  void forget_pages();
  /// The pages that were translated, in order, since the last call of clear_uses().
  std::span<const PageUse> uses() const { return uses_; }
  /// Likewise the small pages in which an access has lain whole, plus one if it was a store.
  std::span<const std::uint64_t> dense_pages() const { return dense_pages_; }
  void clear_uses();

  bool perform(MemoryAccess& access);
  /// Counts and logs one that was refused, and is carried out in another way.
  void note_elsewhere(const MemoryAccess& access);

  /// The bytes from `start` on, of which the lanes use those from `first` to before `end`. Null
  /// unless they can be read as they lie.
  const std::byte* read_span(std::uint64_t start, unsigned bytes, unsigned first, unsigned end) {
    Entry* entry = find(start, false);
    if (entry == nullptr || (start + bytes - 1) > entry->last) return nullptr;
    if (entry->flags != 0 && !admit_span(*entry, start + first, start + end)) return nullptr;
    work.load_sectors += sectors_between(start + first, start + end);
    note_dense(start, false);
    // Neighbouring warps and blocks mostly go on from here.
    for (unsigned line = 0; line < bytes; line += 64)
      fetch_early(entry->at(start + std::max(2 * bytes, 512U) + line));
    return entry->at(start);
  }
  bool write_span(std::uint64_t start, const std::byte* data, unsigned bytes) {
    Entry* entry = find(start, true);
    if (entry == nullptr || (start + bytes - 1) > entry->last || !outbox.has_room()) return false;
    work.store_sectors += sectors_between(start, start + bytes);
    note_dense(start, true);
    if (entry->flags != 0) note_stored_span(*entry, start, start + bytes);
    std::byte* to = entry->at(start);
    if (is_alone_) {
      std::memcpy(to, data, bytes);
    } else if ((start | bytes) % Outbox::line_bytes == 0) {
      for (std::size_t done = 0; done < bytes; done += Outbox::line_bytes)
        outbox.add(to + done, data + done, Outbox::line_bytes);
    } else {
      post_span(to, data, bytes);
    }
    return true;
  }

  // These take any addresses, and data that is packed as in a MemoryAccess. `lanes` is not empty.
  template <std::size_t Bytes>
  bool load(const Addresses& addresses, LaneMask lanes, std::byte* data, bool is_cached) {
    const Places places = locate(addresses, lanes, false);
    if (places.is_refused) return false;
    const auto move = [&](unsigned lane) {
      std::memcpy(data + lane * Bytes, places.at[lane], Bytes);
    };
    if (lanes == all_lanes) {
      for (unsigned lane = 0; lane < warp_size; ++lane) move(lane);
    } else {
      for_each_bit(lanes, move);
    }
    if (places.flags != 0) finish_load(addresses, lanes, places, {data, Bytes}, is_cached);
    work.load_sectors += count_by_place(addresses, lanes, places);
    return true;
  }
  template <std::size_t Bytes>
  bool store(const Addresses& addresses, LaneMask lanes, const std::byte* data) {
    if (!outbox.has_room()) return false;
    const Places places = locate(addresses, lanes, true);
    if (places.is_refused) return false;
    for_each_bit(lanes, [&](unsigned lane) {
      if (is_alone_) return void(std::memcpy(places.at[lane], data + lane * Bytes, Bytes));
      outbox.add(places.at[lane], data + lane * Bytes, Bytes);
    });
    if (places.flags != 0) note_lanes(addresses, lanes, {0, Bytes, AccessKind::store});
    work.store_sectors += count_by_place(addresses, lanes, places);
    return true;
  }

  static unsigned count_sectors(const Addresses& addresses, LaneMask lanes);

  Work work;
  Outbox outbox;
  LinkRequests requests;

  /// For whoever watches the kernel.
  struct Log {
    bool has_loads = false;
    bool has_stores = false;  // and atomics
    std::uint16_t sm = 0;
    std::vector<Request> requests;
  } log;

 private:
  enum Flag : std::uint8_t { remote = 1, in_outbox = 2, logged = 4 };
  struct Entry {
    std::uint64_t last = 0;  // the page's last address; zero if the entry is empty
    std::uintptr_t shift = 0;
    LinkRequests::Latest latest = 0;
    std::uint8_t flags = 0;
    bool is_large = false;

    std::byte* at(std::uint64_t address) const {
      return reinterpret_cast<std::byte*>(address + shift);  // NOLINT(performance-no-int-to-ptr)
    }
  };
  struct Entries {
    std::array<Entry, 256> large;
    std::array<Entry, 512> small;

    Entry& place_of(std::uint64_t address, bool is_large) {
      return is_large ? large[address / DirectPage::large % large.size()]
                      : small[address / DirectPage::small % small.size()];
    }
  };
  struct Places {
    PerLane<std::byte*> at;
    LaneMask remote_lanes = 0;
    std::uint8_t flags = 0;
    bool is_refused = false;
  };

  static unsigned sectors_between(std::uint64_t first, std::uint64_t end) {
    return static_cast<unsigned>((end - 1) / 32 - first / 32 + 1);
  }
  Entry* find(std::uint64_t address, bool is_write) {
    Entry& large = entries_[is_write ? 1 : 0].place_of(address, true);
    if (large.last == (address | (DirectPage::large - 1))) return &large;
    Entry& small = entries_[is_write ? 1 : 0].place_of(address, false);
    return small.last == (address | (DirectPage::small - 1)) ? &small : enter(address, is_write);
  }
  void note_dense(std::uint64_t address, bool is_write) {
    const std::uint64_t page = (address & ~(DirectPage::small - 1)) | (is_write ? 1 : 0);
    if (std::exchange(dense_filter_[spread(page, 128)], page) != page) add_dense(page);
  }
  [[gnu::noinline]] void add_dense(std::uint64_t page) { dense_pages_.push_back(page); }
  Places locate(const Addresses& addresses, LaneMask lanes, bool is_write);
  [[gnu::noinline]] Entry* enter(std::uint64_t address, bool is_write);
  [[gnu::noinline]] void locate_each(const Addresses& addresses, LaneMask lanes, bool is_write,
                                     Places& places);
  [[gnu::noinline]] bool admit_span(Entry& entry, std::uint64_t first, std::uint64_t end);
  [[gnu::noinline]] void note_stored_span(Entry& entry, std::uint64_t first, std::uint64_t end);
  [[gnu::noinline]] void post_span(std::byte* to, const std::byte* data, std::size_t bytes);
  /// `first` is the first lane's data.
  [[gnu::noinline]] void finish_load(const Addresses& addresses, LaneMask lanes,
                                     const Places& places, std::span<std::byte> first,
                                     bool is_cached);
  /// Carries out an atomic, and leaves a load or a store to the caller.
  bool admit_strong(MemoryAccess& access);
  /// Gives all of the sectors, and adds the remote ones to the work.
  unsigned count_by_place(const Addresses& addresses, LaneMask lanes, const Places& places) {
    const unsigned all = count_sectors(addresses, lanes);
    if (places.remote_lanes != 0)
      work.remote_sectors +=
          places.remote_lanes == lanes ? all : count_sectors(addresses, places.remote_lanes);
    return all;
  }
  void note(Entry& entry, Request request);
  /// `each` has the bytes of a lane.
  [[gnu::noinline]] void note_lanes(const Addresses& addresses, LaneMask lanes, Request each);

  std::array<Entries, 2> entries_;  // for reading, and for writing
  std::vector<Entry*> filled_;
  std::vector<PageUse> uses_;
  std::vector<std::uint64_t> dense_pages_;
  std::array<std::uint64_t, 128> dense_filter_{};
  std::bitset<4096> written_;  // pages that may have lines in the outbox, by hash
  PageFinder* pages_ = nullptr;
  bool is_alone_ = false;
};

// Inline, so that the interpreter has them in the host's widest vectors.

inline DirectMemory::Places DirectMemory::locate(const Addresses& addresses, LaneMask lanes,
                                                 bool is_write) {
  Places places;
  const std::uint64_t first = addresses[static_cast<unsigned>(std::countr_zero(lanes))];
  std::uint64_t apart = 0;
  for (std::uint64_t lane = 0; lane < warp_size; ++lane)
    apart |= (addresses[lane] ^ first) & (0 - (std::uint64_t{lanes} >> lane & 1));
  const Entry* entry = find(first, is_write);
  if (entry == nullptr || apart >= (entry->is_large ? DirectPage::large : DirectPage::small)) {
    places.is_refused = entry == nullptr;
    if (entry != nullptr) locate_each(addresses, lanes, is_write, places);
    return places;
  }
  const Entry page = *entry;
  if (apart < DirectPage::small) note_dense(first, is_write);
  for (unsigned lane = 0; lane < warp_size; ++lane) places.at[lane] = page.at(addresses[lane]);
  places.flags = page.flags;
  places.remote_lanes = (page.flags & remote) != 0 ? lanes : 0;
  return places;
}

inline unsigned DirectMemory::count_sectors(const Addresses& addresses, LaneMask lanes) {
  // Only sectors 128 GiB apart are taken for one.
  alignas(64) std::array<std::uint32_t, warp_size + 1> sectors;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    sectors[lane] = static_cast<std::uint32_t>(addresses[lane] / 32);
  if (lanes == all_lanes) {
    std::uint32_t steps = 0;  // with those backwards in the upper half
    sectors.back() = sectors[warp_size - 1];
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      steps += (sectors[lane + 1] > sectors[lane] ? 1U : 0U) +
               (sectors[lane + 1] < sectors[lane] ? 1U << 16 : 0U);
    }
    if (steps < 1U << 16) return steps + 1;
  }
  alignas(64) PerLane<std::uint32_t> repeats{};
  for_each_bit(lanes, [&](unsigned earlier) {
    const std::uint32_t sector = sectors[earlier];
#pragma GCC unroll 1  // or it is unrolled before the vectoriser sees it
    for (unsigned lane = 0; lane < warp_size; ++lane)
      repeats[lane] |= static_cast<std::uint32_t>(sectors[lane] == sector) &
                       static_cast<std::uint32_t>(lane > earlier);
  });
  unsigned count = 0;
  for (unsigned lane = 0; lane < warp_size; ++lane) count += lanes >> lane & ~repeats[lane] & 1;
  return count;
}

}  // namespace uvasim::simt
