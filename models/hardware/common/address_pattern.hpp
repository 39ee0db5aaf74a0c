#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "sim/base/random.hpp"

namespace uvasim {

/// Offsets at multiples of `stride` within a window, in order and wrapping round, or at random.
class AddressPattern {
 public:
  AddressPattern(std::uint64_t places, std::uint64_t stride,
                 std::optional<std::uint64_t> random_seed = {})
      : places_(std::max<std::uint64_t>(places, 1)), stride_(stride), random_(random_seed) {}

  std::uint64_t next() {
    if (random_) return random_->below(places_) * stride_;
    if (place_ == places_) place_ = 0;
    return place_++ * stride_;
  }
  bool is_in_order(std::uint64_t places, std::uint64_t stride) const {
    return !random_ && places == places_ && stride == stride_;
  }

 private:
  std::uint64_t places_;
  std::uint64_t stride_;
  std::optional<Random> random_;
  std::uint64_t place_ = 0;
};

}  // namespace uvasim
