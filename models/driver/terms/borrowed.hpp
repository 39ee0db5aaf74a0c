#pragma once

#include <functional>
#include <utility>

#include "models/driver/terms/allocation.hpp"

namespace uvasim::driver {

/// An allocation, or the right to reach one, that a command gives back however it ends.
class Borrowed {
 public:
  using GiveBack = std::function<void(const AllocationPtr&)>;

  Borrowed() = default;
  Borrowed(AllocationPtr allocation, GiveBack give_back)
      : allocation_(std::move(allocation)), give_back_(std::move(give_back)) {}
  Borrowed(Borrowed&&) noexcept = default;
  Borrowed& operator=(Borrowed&& other) noexcept {
    std::swap(allocation_, other.allocation_);
    std::swap(give_back_, other.give_back_);
    return *this;
  }
  ~Borrowed() { give_back(); }

  void give_back() {
    if (allocation_) give_back_(std::exchange(allocation_, nullptr));
  }

  /// Null if nothing is borrowed.
  const AllocationPtr& allocation() const { return allocation_; }
  Place start() const { return {allocation_}; }

 private:
  AllocationPtr allocation_;
  GiveBack give_back_;
};

}  // namespace uvasim::driver
