#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "models/hardware/device/fill_pattern.hpp"
#include "models/hardware/device/streaming_stage.hpp"
#include "models/hardware/translation/page_table.hpp"

namespace uvasim {

/// Copies or fills.
struct CopyJob {
  struct Segment {
    std::optional<std::uint64_t> from;  // without one, it is filled with `value`
    std::uint64_t to = 0;
    std::uint64_t bytes = 0;
    FillPattern value;
    StreamingStage* stage = nullptr;
  };

  const PageTable* table = nullptr;  // of the device's MMU; without one, addresses are the bus's
  std::deque<Segment> segments;

  std::uint64_t bytes() const {
    std::uint64_t all = 0;
    for (const Segment& segment : segments) all += segment.bytes;
    return all;
  }
  /// The first so many bytes, which lie in one segment, are done.
  void advance(std::uint64_t done) {
    Segment& first = segments.front();
    if (first.from) *first.from += done;
    first.to += done;
    if ((first.bytes -= done) == 0) segments.pop_front();
  }
};

}  // namespace uvasim
