#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "models/hardware/gpu/memory/line_request.hpp"
#include "models/hardware/gpu/memory/shared_parts.hpp"
#include "sim/transport/calendar.hpp"

namespace uvasim::gpu {

/// An SM's way onto the crossbar. Requests leave in order, as the paths out and back allow.
class L2Port {
 public:
  L2Port(SharedParts& shared, unsigned sm)
      : counters_(shared.counters),
        sm_(static_cast<std::uint16_t>(sm)),
        request_cycles_(shared.settings.exact_cycles(shared.settings.sm.port_interval)),
        sector_cycles_(1.0 * sector_bytes / shared.settings.sm.port_width),
        flit_cycles_(1.0 * sector_bytes / shared.settings.sm.port_store_width) {}

  /// The request may leave from its `departure` on. It takes `flits` of a sector's size out, and
  /// brings `sectors` back.
  void push(LineRequest request, unsigned flits, unsigned sectors) {
    if (request.purpose != LineRequest::Purpose::await_fill) {
      const double out = std::max(request_cycles_, flit_cycles_ * flits);
      const double back = sector_cycles_ * sectors;
      double start = std::max(static_cast<double>(request.departure), out_free_);
      if (sectors > 0) {
        start = std::max(start, back_free_);
        back_free_ = start + back;
      }
      out_free_ = start + out;
      counters_.port_cycles += std::max(out, back);
      request.departure = static_cast<Cycle>(start);
    }
    request.departure = last_departure_ = std::max(request.departure, last_departure_);
    request.sm = sm_;
    queue_.push_back(request);
  }

  /// Hands over the requests that leave before `end`.
  void depart(Cycle end, Calendar<LineRequest>& calendar) {
    for (; first_ < queue_.size() && queue_[first_].departure < end; ++first_) {
      calendar.add(queue_[first_].departure, queue_[first_]);
    }
    if (2 * first_ < queue_.size()) return;
    queue_.erase(queue_.begin(), queue_.begin() + static_cast<std::ptrdiff_t>(first_));
    first_ = 0;
  }

  std::optional<Cycle> next_departure() const {
    return first_ < queue_.size() ? std::optional(queue_[first_].departure) : std::nullopt;
  }
  /// When a warp that has just made a request has found room in the queue.
  Cycle accepts_from() const { return last_departure_ - queue_cycles; }

 private:
  static constexpr Cycle queue_cycles = 256;

  GpuCounters& counters_;
  std::uint16_t sm_;
  double request_cycles_;
  double sector_cycles_;
  double flit_cycles_;
  double out_free_ = 0;
  double back_free_ = 0;
  Cycle last_departure_ = 0;
  std::vector<LineRequest> queue_;
  std::size_t first_ = 0;
};

}  // namespace uvasim::gpu
