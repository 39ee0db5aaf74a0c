#pragma once

#include <boost/icl/interval_set.hpp>
#include <boost/icl/right_open_interval.hpp>
#include <cstdint>
#include <optional>

#include "models/hardware/common/address_pattern.hpp"
#include "sim/base/units.hpp"

namespace uvasim::driver {

using Range = boost::icl::right_open_interval<std::uint64_t>;
/// Bytes, by their offsets in a buffer or by their addresses.
using Ranges = boost::icl::interval_set<std::uint64_t, std::less, Range>;

/// Bytes that are this near take less time to copy along than another copy takes to start.
inline constexpr std::uint64_t joined_gap_bytes = 256 << 10;

/// Empty if they would run past the last offset.
Ranges ranges_of(std::uint64_t offset, std::uint64_t bytes);
std::uint64_t bytes_in(const Ranges& ranges);
/// With the small gaps closed that lie wholly within `allowed`.
Ranges joined(const Ranges& ranges, const Ranges& allowed);
/// Widened to multiples of `unit`.
Ranges rounded(const Ranges& ranges, std::uint64_t unit);

/// `count` accesses of `size` bytes, at `offset` plus what a pattern gives, within `window` bytes.
struct AccessSeries {
  std::uint64_t offset = 0;
  std::uint64_t window = 0;
  std::uint64_t stride = 0;
  std::uint64_t size = 0;
  std::uint64_t count = 0;
  std::optional<std::uint64_t> random_seed;

  AddressPattern pattern() const { return {ceil_div(window, stride), stride, random_seed}; }
  /// What lies among them.
  Ranges extent() const;
  /// Whether they leave no byte of that out.
  bool is_dense() const { return !random_seed && size >= stride; }
  /// What they touch, with the small gaps closed.
  Ranges footprint() const;
};

}  // namespace uvasim::driver
