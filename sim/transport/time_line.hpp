#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

namespace uvasim {

/// A queue that keeps its items in order, for ones that are added nearly in order. Unlike a heap it
/// shows which are to come, and equal ones leave as they came.
template <class T, class Less = std::less<>>
class TimeLine {
 public:
  bool empty() const { return first_ == items_.size(); }
  std::size_t size() const { return items_.size() - first_; }
  const T& top() const { return items_[first_]; }
  const T& operator[](std::size_t place) const { return items_[first_ + place]; }

  void push(const T& item) {
    if (empty() || !Less{}(item, items_.back())) return items_.push_back(item);
    const auto first = items_.begin() + static_cast<std::ptrdiff_t>(first_);
    items_.insert(std::upper_bound(first, items_.end(), item, Less{}), item);
  }
  void pop() {
    if (2 * ++first_ < items_.size()) return;
    items_.erase(items_.begin(), items_.begin() + static_cast<std::ptrdiff_t>(first_));
    first_ = 0;
  }

 private:
  std::vector<T> items_;
  std::size_t first_ = 0;
};

}  // namespace uvasim
