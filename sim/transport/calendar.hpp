#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "sim/base/bits.hpp"
#include "sim/base/units.hpp"

namespace uvasim {

/// Puts the items of one window of cycles in time order, at a constant cost each.
template <class Item>
class Calendar {
 public:
  static constexpr Cycle max_cycles = 256;

  void open(Cycle begin) { begin_ = begin; }

  /// An item from before the window goes into its first cycle.
  void add(Cycle cycle, const Item& item) {
    const auto day = static_cast<std::size_t>(std::max<Cycle>(cycle - begin_, 0));
    items_[day].push_back(item);
    used_[day / 64] |= std::uint64_t{1} << day % 64;
  }

  /// The same, but those from before the window come first, and keep the order of their cycles.
  /// That takes a sort.
  void add_in_order(Cycle cycle, const Item& item) {
    cycle < begin_ ? late_.push_back({cycle, item}) : add(cycle, item);
  }

  /// Calls `serve(cycle, item)` for each item, which must add none, and empties the calendar.
  /// `foresee(item)` comes some items earlier and `approach(item)` in between, for the host to
  /// fetch what that will need, and then what that leads to.
  template <class Serve, class Foresee, class Approach>
  void drain(Serve&& serve, Foresee&& foresee, Approach&& approach) {
    constexpr std::size_t lead = 6;
    in_order_.clear();
    if (!late_.empty()) std::ranges::stable_sort(late_, {}, &Late::cycle);
    for (const Late& late : late_) in_order_.push_back({&late.item, 0});
    for_each_day([this](std::size_t day) {
      for (const Item& item : items_[day]) in_order_.push_back({&item, day});
    });
    const std::size_t count = in_order_.size();
    for (std::size_t front = 0; front < count + 2 * lead; ++front) {
      if (front < count) foresee(*in_order_[front].item);
      if (const std::size_t middle = front - lead; middle < count)
        approach(*in_order_[middle].item);
      if (const std::size_t back = front - 2 * lead; back < count)
        serve(begin_ + static_cast<Cycle>(in_order_[back].day), *in_order_[back].item);
    }
    for_each_day([this](std::size_t day) { items_[day].clear(); });
    used_ = {};
    late_.clear();
  }

 private:
  struct Late {
    Cycle cycle;
    Item item;
  };
  struct Entry {
    const Item* item;
    std::size_t day;
  };

  template <class Visit>
  void for_each_day(Visit visit) const {
    for (std::size_t word = 0; word < used_.size(); ++word)
      for_each_bit(used_[word], [&](unsigned bit) { visit(word * 64 + bit); });
  }

  Cycle begin_ = 0;
  std::array<std::vector<Item>, max_cycles> items_;
  std::array<std::uint64_t, max_cycles / 64> used_{};
  std::vector<Late> late_;
  std::vector<Entry> in_order_;
};

}  // namespace uvasim
