#pragma once

#include <cstdint>
#include <stdexcept>

namespace uvasim::litmus {

/// Says what there is too much of.
struct TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Counts work rather than time, so that a test is refused on every host or on none.
class Budget {
 public:
  explicit Budget(std::uint64_t work) : left_(work) {}

  void spend(std::uint64_t work) {
    if (work > left_) throw TooLarge("it has too many executions; --effort allows a longer search");
    left_ -= work;
  }

 private:
  std::uint64_t left_;
};

}  // namespace uvasim::litmus
