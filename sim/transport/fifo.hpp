#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

namespace uvasim {

/// A queue in a ring, for the paths that each request takes, where a deque would keep asking for
/// memory. Adding an item may move the others.
template <class T>
class Fifo {
 public:
  bool empty() const { return first_ == end_; }
  std::size_t size() const { return end_ - first_; }
  T& operator[](std::size_t place) { return ring_[(first_ + place) & mask_]; }
  T& front() { return ring_[first_ & mask_]; }
  const T& front() const { return ring_[first_ & mask_]; }

  /// Returns the new last item for the caller to fill, with whatever an earlier one left in it.
  T& add() {
    if (size() + 1 > mask_) [[unlikely]]
      grow();
    return ring_[end_++ & mask_];
  }
  void pop() {
    if (++first_ == end_) first_ = end_ = 0;  // back to what the host has in its cache
  }

 private:
  void grow() {
    std::vector<T> larger(std::max<std::size_t>(2 * ring_.size(), 8));
    for (std::size_t place = 0; place < size(); ++place) larger[place] = std::move((*this)[place]);
    end_ -= std::exchange(first_, 0);
    ring_ = std::move(larger);
    mask_ = ring_.size() - 1;
  }

  std::vector<T> ring_;
  std::size_t mask_ = 0;
  std::size_t first_ = 0;  // these two are masked where they are used
  std::size_t end_ = 0;
};

}  // namespace uvasim
