#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include <array>
#include "models/hardware/common/journal.hpp"
#include "models/hardware/translation/miss_curve.hpp"
#include "models/hardware/translation/replacement_policy.hpp"
#include "models/hardware/translation/translation.hpp"
#include "sim/base/zeroed_array.hpp"

namespace uvasim {

struct TlbSettings {
  static constexpr std::uint32_t most_entries = 1 << 22;

  std::uint32_t entries = 64;
  std::uint32_t ways = 0;
  std::uint32_t entries_2m = 0;
  std::uint32_t entries_1g = 0;
  std::uint64_t largest_page = GiB;
  Latency latency = Latency::of_cycles(0);
  std::string replacement = "lru";
  bool miss_curve = false;

  void declare(SettingsDeclarer& declarer);
};

/// Translations of any page size and space, in sets. It counts nothing and takes no time, since
/// its owner knows which misses merge and what each costs.
class Tlb {
 public:
  struct Entry {
    Translation translation;
    Cycle usable_from = 0;  // for an owner that enters a translation before it has arrived
  };

  Tlb(const TlbSettings& settings, std::uint64_t seed);
  /// One that has a name, and so a journal and a miss curve. `copy` tells apart those of one name.
  Tlb(const Context& context, const TlbSettings& settings, unsigned copy = 0);

  /// Null on a miss. The entry lives until the TLB next changes.
  const Entry* find(SpaceId space, VirtualAddress address) {
    if (last_hit_ != nullptr && address.value >> max_address_bits == 0 &&
        page_key(space, address, last_hit_->translation.page_bits) == last_.key) {
      policy_->on_hit(last_.set, last_.way);
      return last_hit_;
    }
    return search(space, address);
  }
  /// A write misses on a page that is only for reading.
  const Entry* find(SpaceId space, VirtualAddress address, bool is_write) {
    const Entry* entry = find(space, address);
    return entry != nullptr && (entry->translation.writable || !is_write) ? entry : nullptr;
  }
  /// As find(), but it does not count as a use.
  const Entry* peek(SpaceId space, VirtualAddress address) const;
  /// For a look-up that missed, unless it is a prefetch.
  void insert(SpaceId space, VirtualAddress address, const Entry& entry, bool is_prefetch = false);
  /// Drops the pages that overlap a range.
  void invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes);

  /// Enters a look-up in the journal. `found` is null for a miss.
  void note(Time time, VirtualAddress address, const Entry* found) const {
    if (!witness) return;
    if (found == nullptr) return witness.note(time, "miss for {:#x}", address.value);
    witness.note(time, "hit: {:#x} is {:#x}", address.value,
                 found->translation.apply(address).value);
  }

  Witness witness;

 private:
  struct Slot {
    std::uint64_t key = 0;  // zero if there is none
    std::uint32_t set = 0;
    std::uint32_t way = 0;
  };

  /// The sets that hold pages of some sizes.
  struct Part {
    std::uint32_t first = 0;
    std::uint32_t sets = 0;
  };

  static std::array<Part, 3> parts_of(const TlbSettings& settings, std::uint32_t ways);
  const Part& part_of(unsigned page_bits) const {
    return parts_[page_bits < 21 ? 0 : page_bits < 30 ? 1 : 2];
  }
  Slot locate(SpaceId space, VirtualAddress address) const;
  const Entry* search(SpaceId space, VirtualAddress address);
  void set_key(std::uint64_t& slot, std::uint64_t key);
  std::uint32_t set_of(VirtualAddress address, unsigned page_bits) const;
  /// `ways_` if the set has no such key.
  std::uint32_t way_of(std::uint32_t set, std::uint64_t key) const;

  std::uint32_t ways_;
  std::array<Part, 3> parts_;  // for small pages, and from 2 MiB and 1 GiB on
  std::uint32_t sets_;
  std::uint64_t largest_page_;
  ZeroedArray<std::uint64_t> keys_;
  ZeroedArray<Entry> entries_;
  std::unique_ptr<ReplacementPolicy> policy_;
  std::unique_ptr<MissCurve> curve_;
  std::uint64_t page_sizes_held_ = 0;     // a bit for each, which a look-up must try
  std::uint64_t page_sizes_seen_ = 0;     // which the miss curve may still hold
  std::array<std::uint32_t, 64> held_{};  // by page bits

  const Entry* last_hit_ = nullptr;
  Slot last_;
};

}  // namespace uvasim
