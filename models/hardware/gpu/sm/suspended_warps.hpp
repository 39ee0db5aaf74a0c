#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "models/hardware/gpu/sm/resident_warp.hpp"

namespace uvasim::gpu {

/// An SM's warps that wait at a signal. As on the chip, they take no issue slots meanwhile, and
/// give up after a while, so that one which waits in vain still runs its loop.
class SuspendedWarps {
 public:
  static constexpr Cycle longest = 4096;

  /// When the warp first tried its present signal, if it has been suspended at it.
  std::optional<Cycle> since(unsigned slot) const {
    return (waiting_ & warp_bit(slot)) != 0 ? std::optional(entries_[slot].since) : std::nullopt;
  }
  void suspend(unsigned slot, const std::uint64_t* changes, Cycle cycle) {
    entries_[slot] = {changes, *changes, since(slot).value_or(cycle)};
    waiting_ |= warp_bit(slot);
    asleep_ |= warp_bit(slot);
  }
  /// Their signals are over, or will not be tried again.
  void forget(WarpMask warps) {
    waiting_ &= ~warps;
    asleep_ &= ~warps;
  }

  /// These wake some, and return them.
  WarpMask take_changed() {
    return take([](const Entry& entry) { return *entry.changes != entry.seen; }, asleep_);
  }
  WarpMask take_due(Cycle end) {
    return take([end](const Entry& entry) { return entry.since + longest < end; }, asleep_);
  }
  WarpMask take_among(WarpMask warps) {
    return take([](const Entry& /*entry*/) { return true; }, asleep_ & warps);
  }

  bool has_sleepers() const { return asleep_ != 0; }
  Cycle first_due() const {
    Cycle first = never;
    for_each_bit(asleep_,
                 [&](unsigned slot) { first = std::min(first, entries_[slot].since + longest); });
    return first;
  }

 private:
  struct Entry {
    const std::uint64_t* changes = nullptr;
    std::uint64_t seen = 0;
    Cycle since = 0;
  };

  template <class Test>
  WarpMask take(Test is_woken, WarpMask among) {
    WarpMask woken = 0;
    for_each_bit(among, [&](unsigned slot) {
      if (is_woken(entries_[slot])) woken |= warp_bit(slot);
    });
    asleep_ &= ~woken;
    return woken;
  }

  WarpMask waiting_ = 0;
  WarpMask asleep_ = 0;
  std::array<Entry, max_sm_warps> entries_{};
};

}  // namespace uvasim::gpu
