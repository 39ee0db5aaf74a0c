#pragma once

#include <algorithm>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "sim/formats/trace/input/spool.hpp"

namespace uvasim::trace {

/// Sorts more items than memory holds. Items with equal keys stay in the order they came in.
template <class T, auto Key>
class SortedSpool {
 public:
  class Cursor {
   public:
    explicit Cursor(const SortedSpool& all) {
      for (const Stored<T>& run : all.runs_) {
        runs_.emplace_back(all.spool_, run);
        enter(runs_.size() - 1);
      }
    }

    std::optional<T> next() {
      if (fronts_.empty()) return std::nullopt;
      const std::size_t run = fronts_.top().second;
      fronts_.pop();
      const T item = *runs_[run].front();
      runs_[run].pop();
      enter(run);
      return item;
    }

   private:
    using Front = std::pair<decltype(Key(std::declval<T>())), std::size_t>;

    void enter(std::size_t run) {
      if (const T* item = runs_[run].front()) fronts_.emplace(Key(*item), run);
    }

    std::vector<StoredCursor<T>> runs_;
    std::priority_queue<Front, std::vector<Front>, std::greater<>> fronts_;
  };

  void add(const T& item) {
    unsorted_.push_back(item);
    if (unsorted_.size() == run_length) end_run();
  }
  /// Goes through all that has been added.
  Cursor cursor() {
    if (!unsorted_.empty()) end_run();
    return Cursor(*this);
  }

 private:
  static constexpr std::size_t run_length = 16384;

  void end_run() {
    std::ranges::stable_sort(unsorted_, [](const T& a, const T& b) { return Key(a) < Key(b); });
    runs_.push_back(spool_.store(unsorted_));
    unsorted_.clear();
  }

  Spool spool_;
  std::vector<Stored<T>> runs_;
  std::vector<T> unsorted_;
};

}  // namespace uvasim::trace
