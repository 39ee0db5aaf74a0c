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
  bool pass(Request& load) {
    const std::uint64_t line = load.address - load.address % 128;
    Seen& seen = seen_[spread(line, places)];
    const unsigned held = seen.key == (line | epoch_) ? seen.sectors : 0;
    const unsigned missing = ((1U << load.bytes / 32) - 1) << (load.address - line) / 32 & ~held;
    if (missing == 0) return false;
    seen = {line | epoch_, held | missing};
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
  struct Seen {
    std::uint64_t key = 0;
    unsigned sectors = 0;
  };
  static constexpr std::uint32_t places = 2048;

  std::array<Seen, places> seen_{};
  std::uint64_t epoch_ = 0;  // in the bits of a line's offset
};

/// The requests that untimed accesses would have sent to other nodes.
class LinkRequests {
 public:
  /// Requests of one size, within one page.
  struct Run {
    Request first;
    std::uint32_t count = 0;
  };
  /// Where a page's latest run is, plus one.
  using Latest = std::uint32_t;

  void add(Request request, Latest& latest) {
    if (request.is_cached && !filter_.pass(request)) return void(++filtered);
    if (latest == 0 || runs_[latest - 1].first.bytes != request.bytes) {
      runs_.push_back({request});
      latest = static_cast<Latest>(runs_.size());
    }
    ++runs_[latest - 1].count;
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
