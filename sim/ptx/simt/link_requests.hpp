#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/base/spread.hpp"
#include "sim/ptx/simt/requests.hpp"

namespace uvasim::simt {

/// Stands in for an L1 cache, so that about as many loads get past it as would past that.
class LineFilter {
 public:
  /// Cuts the load down to the sectors that are missing, and says whether there are any.
  [[gnu::always_inline]] bool pass(Request& load) {
    const std::uint64_t line = load.address - load.address % 128;
    std::uint64_t& seen = seen_[spread(line, places)];
    const std::uint64_t key = (line | epoch_) << 4;
    const unsigned held = (seen ^ key) < 16 ? seen & 15 : 0;
    const unsigned missing = ((1U << load.bytes / 32) - 1) << (load.address - line) / 32 & ~held;
    if (missing == 0) return false;
    seen = key | held | missing;
    const auto first = static_cast<unsigned>(std::countr_zero(missing));
    load.address = line + std::uint64_t{32} * first;
    load.bytes = static_cast<std::uint8_t>(32 * std::bit_width(missing >> first));
    return true;
  }
  void clear() {
    epoch_ = (epoch_ + 1) % 128;
    if (epoch_ == 0) seen_ = {};
  }

 private:
  static constexpr std::uint32_t places = 2048;

  std::array<std::uint64_t, places> seen_{};  // a line and its epoch, then four bits of sectors
  std::uint64_t epoch_ = 0;                   // in the bits of a line's offset
};

/// The requests that untimed accesses would have sent to other nodes.
class LinkRequests {
 public:
  /// Where a page's latest run is, plus one.
  using Latest = std::uint32_t;
  /// Requests of one size and kind, within one page.
  struct Run {
    Request first;
    std::uint32_t count = 0;
    Latest earlier = 0;  // of the same page
  };

  [[gnu::always_inline]] void add(Request request, Latest& latest) {
    if (request.is_cached && !filter_.pass(request)) return void(++filtered);
    for (Latest run = latest; run != 0; run = runs_[run - 1].earlier) {
      Run& alike = runs_[run - 1];
      if (alike.first.bytes == request.bytes && alike.first.is_cached == request.is_cached)
        return void(++alike.count);
    }
    runs_.push_back({request, 1, latest});
    latest = static_cast<Latest>(runs_.size());
  }

  std::span<const Run> runs() const { return runs_; }
  void clear() {
    runs_.clear();
    filtered = 0;
  }
  void forget_lines() { filter_.clear(); }

  std::uint64_t filtered = 0;  // loads that asked for nothing

 private:
  std::vector<Run> runs_;
  LineFilter filter_;
};

}  // namespace uvasim::simt
