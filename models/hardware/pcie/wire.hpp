#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "sim/base/units.hpp"

namespace uvasim::pcie {

/// When a wire is taken. Packets may be put on it out of their order in time, and then fill the
/// gaps.
class Wire {
 public:
  /// When a packet that is ready at `time` could start.
  Time free_from(Time time) const {
    const std::size_t after = first_after(time);
    return after > first_ ? std::max(time, spells_[after - 1].end) : time;
  }

  /// Returns when the packet has left. None will be ready before `now` again.
  Time take(Time time, Time duration, Time now) {
    if (first_ < spells_.size() && spells_.back().start <= time && time <= spells_.back().end)
      return spells_.back().end += duration;  // as on any busy wire
    while (first_ < spells_.size() && spells_[first_].end < now) ++first_;
    if (first_ > spells_.size() / 2) spells_.erase(at(0), at(std::exchange(first_, 0)));

    if (first_ == spells_.size() || spells_.back().end < time)
      return spells_.emplace_back(Spell{time, time + duration}).end;
    std::size_t own = first_after(time);
    if (own > first_ && spells_[own - 1].end >= time) {
      --own;
    } else {
      spells_.insert(at(own), {time, time});
    }
    Time& end = spells_[own].end += duration;
    std::size_t next = own + 1;
    for (; next < spells_.size() && spells_[next].start < end; ++next)
      end += spells_[next].end - spells_[next].start;
    spells_.erase(at(own + 1), at(next));
    return end;
  }

 private:
  struct Spell {
    Time start;
    Time end;
  };

  std::vector<Spell>::iterator at(std::size_t index) {
    return spells_.begin() + static_cast<std::ptrdiff_t>(index);
  }
  std::size_t first_after(Time time) const {
    std::size_t index = spells_.size();
    while (index > first_ && spells_[index - 1].start > time) --index;
    return index;
  }

  std::vector<Spell> spells_;  // in order
  std::size_t first_ = 0;      // of those that are not over
};

}  // namespace uvasim::pcie
