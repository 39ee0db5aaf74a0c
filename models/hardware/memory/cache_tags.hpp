#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>

#include "sim/base/fetch_early.hpp"
#include "sim/base/settings.hpp"
#include "sim/base/spread.hpp"
#include "sim/base/statistics.hpp"
#include "sim/base/zeroed_array.hpp"

namespace uvasim {

struct CacheSettings {
  std::uint64_t size = 32 * KiB;
  std::uint32_t ways = 8;
  Latency latency = Latency::of_cycles(4);

  void declare(SettingsDeclarer& declarer);
};

/// Which lines a set-associative cache holds, with least-recently-used replacement, and a State
/// for each. A line is named by its address over the line size.
template <class State>
class CacheTags {
 public:
  using Slot = std::uint32_t;

  struct Placement {
    Slot slot = 0;
    bool hit = false;
    std::optional<std::uint64_t> evicted;  // on a miss, state(slot) is still this line's
  };

  /// At most 16 ways. A `hashed` cache spreads large strides over its sets.
  CacheTags(std::uint64_t lines, std::uint32_t ways, bool hashed, Usage usage = Usage::sparse)
      : ways_(ways),
        sets_(static_cast<std::uint32_t>(lines / ways)),
        hashed_(hashed),
        tags_(lines, usage),
        states_(lines, usage),
        indexes_(sets_) {}

  /// Uses only the first `lines` from now on. What it holds may then be lost or found again.
  void limit(std::uint64_t lines) { sets_ = static_cast<std::uint32_t>(lines / ways_); }
  std::size_t slots() const { return tags_.size(); }

  std::optional<Slot> find(std::uint64_t line) {
    const std::uint32_t set = set_of(line);
    const std::uint32_t way = way_of(set, line);
    if (way == ways_) return std::nullopt;
    make_newest(set, way);
    return set * ways_ + way;
  }

  /// Finds the line, or puts it in place of its set's oldest.
  Placement place(std::uint64_t line) {
    const std::uint32_t set = set_of(line);
    std::uint32_t way = way_of(set, line);
    Placement placement{.hit = way != ways_};
    if (!placement.hit) {
      way = static_cast<std::uint32_t>(order_of(set) >> 4 * (ways_ - 1) & 15);
      std::uint64_t& tag = tags_[set * ways_ + way];
      if (tag != 0) placement.evicted = tag - 1;
      tag = line + 1;
      indexes_[set].marks[way] = mark_of(line);
    }
    make_newest(set, way);
    placement.slot = set * ways_ + way;
    return placement;
  }

  /// Has the host fetch the line's set into its own cache, which changes nothing here.
  void warm(std::uint64_t line) const {
    const std::uint32_t set = set_of(line);
    fetch_early(&tags_[std::size_t{set} * ways_]);
    fetch_early(&states_[std::size_t{set} * ways_ + ways_ - 1]);
    fetch_early(&states_[std::size_t{set} * ways_], ways_ * sizeof(State));
    fetch_early(&tags_[std::size_t{set} * ways_ + ways_ - 1]);
    fetch_early(&indexes_[set]);
    fetch_early(&indexes_[set].marks.back());
  }

  void warm_slot(Slot slot) const {
    fetch_early(&tags_[slot]);
    fetch_early(&states_[slot]);
  }

  bool holds(Slot slot, std::uint64_t line) const { return tags_[slot] == line + 1; }
  /// Its way is the next to be filled.
  void drop(Slot slot) {
    tags_[slot] = 0;
    const std::uint32_t set = slot / ways_;
    const std::uint64_t order = order_of(set);
    for (std::uint32_t age = ways_; age-- > 0;) {
      const auto way = static_cast<std::uint32_t>(order >> 4 * age & 15);
      if (way != slot % ways_) make_newest(set, way);
    }
  }
  State& state(Slot slot) { return states_[slot]; }

 private:
  struct Index {
    std::uint64_t recency;
    std::array<std::uint8_t, 16> marks;  // a hash of each way's line, to compare eight at a time
  };

  // A set's ways, a nibble each from the newest upwards, are stored as their difference from this
  // order, so that untouched memory is a valid start.
  static constexpr std::uint64_t first_order = 0xFEDCBA9876543210;
  static constexpr std::uint64_t nibbles = 0x1111111111111111;

  std::uint64_t order_of(std::uint32_t set) const { return indexes_[set].recency ^ first_order; }

  std::uint32_t set_of(std::uint64_t line) const {
    const auto set = static_cast<std::uint32_t>(line % sets_);
    if (!hashed_) return set;
    const std::uint32_t turned = set + spread(line / sets_, sets_);
    return turned < sets_ ? turned : turned - sets_;
  }

  /// Never zero, which ways have that were never filled.
  static std::uint8_t mark_of(std::uint64_t line) {
    return static_cast<std::uint8_t>(1 + spread(line, 255));
  }

  std::uint32_t way_of(std::uint32_t set, std::uint64_t line) const {
    static_assert(std::endian::native == std::endian::little);
    constexpr std::uint64_t bytes = 0x0101010101010101;
    constexpr std::uint64_t low_bits = 0x7F * bytes;
    const auto words = std::bit_cast<std::array<std::uint64_t, 2>>(indexes_[set].marks);
    const auto alike_in = [wanted = mark_of(line) * bytes](std::uint64_t word) {
      const std::uint64_t others = word ^ wanted;
      return ~(((others & low_bits) + low_bits) | others | low_bits);  // a top bit for each
    };
    for (auto alike = alike_in(words[0]) >> 1 | alike_in(words[1]); alike != 0;
         alike &= alike - 1) {
      const auto bit = static_cast<std::uint32_t>(std::countr_zero(alike));
      const std::uint32_t way = bit / 8 + bit % 2 * 8;
      if (tags_[std::size_t{set} * ways_ + way] == line + 1) return way;
    }
    return ways_;
  }

  void make_newest(std::uint32_t set, std::uint32_t way) {
    const std::uint64_t order = order_of(set);
    const std::uint64_t others = order ^ nibbles * way;
    const std::uint64_t zero_nibbles = (others - nibbles) & ~others & nibbles << 3;
    const std::uint64_t up_to_way = zero_nibbles ^ (zero_nibbles - 1);
    indexes_[set].recency = ((order & ~up_to_way) | (order << 4 & up_to_way) | way) ^ first_order;
  }

  std::uint32_t ways_;
  std::uint32_t sets_;
  bool hashed_;
  ZeroedArray<std::uint64_t> tags_;  // the line plus one, so that zero is empty
  ZeroedArray<State> states_;
  ZeroedArray<Index> indexes_;
};

}  // namespace uvasim
