#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>

#include "models/hardware/gpu/memory/access_traits.hpp"
#include "models/hardware/gpu/memory/shared_parts.hpp"
#include "sim/transport/calendar.hpp"
#include "sim/transport/fifo.hpp"

namespace uvasim::gpu {

/// An SM's way onto the crossbar. Requests leave in order, as the paths out and back allow. A
/// plain store first waits in a buffer of a few lines, where later ones to its line join it.
class L2Port {
 public:
  L2Port(SharedParts& shared, Desk* const& desk, unsigned sm)
      : desk_(desk),
        sm_(static_cast<std::uint16_t>(sm)),
        request_cycles_(shared.settings.exact_cycles(shared.settings.sm.port_interval)),
        sector_cycles_(1.0 * sector_bytes / shared.settings.sm.port_width),
        flit_cycles_(1.0 * sector_bytes / shared.settings.sm.port_store_width),
        most_held_(shared.settings.sm.store_lines),
        hold_cycles_(most_held_ > 0 ? shared.cycles(shared.settings.sm.store_hold) : 0) {}

  /// The request may leave from its `departure` on. It takes `flits` of a sector's size out, and
  /// brings `sectors` back.
  void push(const LineRequest& request, unsigned flits, unsigned sectors) {
    release_by(request.departure);
    enqueue(request, flits, sectors);
  }

  /// For a bulk load, which an H100 brings at twice the rate of any other. Its engine sets the
  /// pace.
  void pass(const LineRequest& request) {
    release_by(request.departure);
    append(request, request.departure);
  }

  /// Adds a store to the one that waits for its line, and returns that; null if none does.
  const LineRequest* join(const LineRequest& store) {
    release_by(store.departure);
    LineRequest* held = find_held(store.line);
    if (held == nullptr) return nullptr;
    held->sectors |= store.sectors;
    make_store(*held, unsigned{held->bytes} + store.bytes);
    return held;
  }
  /// For a store that has joined none.
  void hold(const LineRequest& store) {
    LineRequest& held = held_.add() = store;
    held.departure += hold_cycles_;
    if (held_.size() > most_held_) release_first(store.departure);
  }
  /// Lets a store to the line leave, so that another kind of access can follow it.
  void release(PhysicalAddress line, Cycle cycle) {
    while (find_held(line) != nullptr) release_first(cycle);
  }

  /// Hands over the requests that leave before `end`.
  void depart(Cycle end, Calendar<LineRequest>& calendar) {
    release_by(end - 1);
    for (; !queue_.empty() && queue_.front().departure < end; queue_.pop()) {
      // A walk that ended within the last window leaves many late. A link would keep them in the
      // order of their SMs, page after page, so that an IOMMU's misses did not overlap.
      const LineRequest& request = queue_.front();
      request.purpose == LineRequest::Purpose::leave_device
          ? calendar.add_in_order(request.departure, request)
          : calendar.add(request.departure, request);
    }
  }

  std::optional<Cycle> next_departure() const {
    return queue_.empty() ? next_release() : queue_.front().departure;
  }
  /// When the oldest store that waits will join the queue.
  std::optional<Cycle> next_release() const {
    return held_.empty() ? std::nullopt : std::optional(held_.front().departure);
  }

  /// When a warp that has just made a request has found room in the queue.
  Cycle accepts_from() const { return last_departure_ - queue_cycles; }

 private:
  static constexpr Cycle queue_cycles = 256;

  void enqueue(const LineRequest& request, unsigned flits, unsigned sectors) {
    Cycle departure = request.departure;
    if (request.purpose != LineRequest::Purpose::await_fill) {
      const double out = std::max(request_cycles_, flit_cycles_ * flits);
      const double back = sector_cycles_ * sectors;
      double start = std::max(static_cast<double>(request.departure), out_free_);
      if (sectors > 0) {
        start = std::max(start, back_free_);
        back_free_ = start + back;
      }
      out_free_ = start + out;
      desk_->counters.port_ticks += static_cast<Counter>(
          static_cast<std::int64_t>(std::max(out, back) * GpuCounters::ticks_per_cycle));
      departure = static_cast<Cycle>(start);
    }
    append(request, departure);
  }
  void append(const LineRequest& request, Cycle departure) {
    LineRequest& queued = queue_.add() = request;
    queued.departure = last_departure_ = std::max(departure, last_departure_);
    queued.sm = sm_;
  }

  LineRequest* find_held(PhysicalAddress line) {
    for (std::size_t age = held_.size(); age-- > 0;) {
      if (held_[age].line == line) return &held_[age];
    }
    return nullptr;
  }
  void release_by(Cycle cycle) {
    while (!held_.empty() && held_.front().departure <= cycle) release_first(cycle);
  }
  void release_first(Cycle cycle) {
    LineRequest store = held_.front();
    held_.pop();
    store.departure = std::max(std::min(store.departure, cycle), store.departure - hold_cycles_);
    enqueue(store, flits_of_store(store), 0);
  }

  Desk* const& desk_;
  std::uint16_t sm_;
  double request_cycles_;
  double sector_cycles_;
  double flit_cycles_;
  std::size_t most_held_;
  Cycle hold_cycles_;
  double out_free_ = 0;
  double back_free_ = 0;
  Cycle last_departure_ = 0;
  Fifo<LineRequest> queue_;
  Fifo<LineRequest> held_;  // each with the latest `departure` that it may have
};

}  // namespace uvasim::gpu
