#include "models/driver/placement/ranges.hpp"

#include <algorithm>

namespace uvasim::driver {

Ranges ranges_of(std::uint64_t offset, std::uint64_t bytes) {
  return Ranges(Range(offset, offset + bytes));
}

std::uint64_t bytes_in(const Ranges& ranges) { return boost::icl::length(ranges); }

Ranges joined(const Ranges& ranges, const Ranges& allowed) {
  Ranges result;
  for (const Range& range : ranges) {
    const Range gap(result.empty() ? range.lower() : result.rbegin()->upper(), range.lower());
    if (boost::icl::length(gap) <= joined_gap_bytes && boost::icl::contains(allowed, gap)) {
      result += gap;
    }
    result += range;
  }
  return result;
}

Ranges rounded(const Ranges& ranges, std::uint64_t unit) {
  Ranges result;
  for (const Range& range : ranges) {
    result += Range(round_down(range.lower(), unit), round_up(range.upper(), unit));
  }
  return result;
}

Ranges AccessSeries::extent() const {
  if (count == 0) return {};
  const bool fills_window = random_seed || count > window / stride;
  return ranges_of(offset, fills_window ? window : std::min(window, (count - 1) * stride + size));
}

Ranges AccessSeries::footprint() const {
  constexpr std::uint64_t most_listed = 1 << 16;
  const std::uint64_t places = ceil_div(window, stride);
  const std::uint64_t listed = random_seed ? count : std::min(count, places);
  if (listed > most_listed || (!random_seed && stride <= joined_gap_bytes)) return extent();
  AddressPattern offsets = pattern();
  Ranges touched;
  for (std::uint64_t each = 0; each < listed; ++each) {
    touched += ranges_of(offset + offsets.next(), size);
  }
  return joined(touched, extent()) & extent();
}

}  // namespace uvasim::driver
