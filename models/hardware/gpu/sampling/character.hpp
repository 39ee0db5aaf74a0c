#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "sim/ptx/simt/work.hpp"

namespace uvasim::gpu {

/// About what it costs the host to time some work.
inline double effort_of(const simt::Work& work) {
  return static_cast<double>(work.warp_instructions + work.sectors());
}

/// What the time of some work goes by, among work of one Character.
inline double weight_of(const simt::Work& work) {
  return effort_of(work) + 32 * static_cast<double>(work.remote_sectors);
}

/// What some of a kernel's work is like, whatever its amount. Its traits are logarithms, so a
/// distance of 0.1 is a difference of a tenth.
class Character {
 public:
  Character() = default;
  explicit Character(const simt::Work& work) {
    const double effort = effort_of(work) + 1;
    const auto share = [effort](std::uint64_t count, double negligible) {
      return std::log(static_cast<double>(count) / effort + negligible);
    };
    traits_ = {share(work.warp_instructions, 0.05),
               share(work.load_sectors, 0.05),
               share(work.store_sectors, 0.05),
               share(work.atomic_sectors, 0.01),
               share(work.remote_sectors, 0.002),
               std::log(static_cast<double>(work.thread_instructions + 32) /
                        static_cast<double>(work.warp_instructions + 1)) /
                   2};
  }

  /// Adds a trait that the work's counts do not show.
  Character& with(double logarithm) {
    traits_.at(size_++) = logarithm;
    return *this;
  }
  double distance_to(const Character& other) const {
    double squares = 0;
    for (std::size_t index = 0; index < traits_.size(); ++index)
      squares += (traits_[index] - other.traits_[index]) * (traits_[index] - other.traits_[index]);
    return std::sqrt(squares);
  }

 private:
  std::array<double, 10> traits_{};
  std::size_t size_ = 6;
};

}  // namespace uvasim::gpu
