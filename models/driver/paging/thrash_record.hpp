#pragma once

#include <cstdint>

#include "models/driver/policies/page_mask.hpp"
#include "models/driver/terms/allocation.hpp"
#include "models/driver/terms/paging_settings.hpp"

namespace uvasim::driver {

/// Notices when processors keep taking a block's pages from each other.
class ThrashRecord {
 public:
  enum class Verdict : std::uint8_t {
    proceed,
    throttle,  // the fault waits until throttled_until()
    pin,       // from now on is_pinned()
  };

  Verdict judge(const ThrashingSettings& settings, Side side, const PageMask& faulted, Time now) {
    if (!settings.enabled || is_pinned_ || side == holder_ || (faulted & held_).none()) {
      return Verdict::proceed;
    }
    if (now < throttled_until_) return Verdict::throttle;
    if (std::exchange(has_been_throttled_, false)) return Verdict::proceed;

    if (now - held_since_ > settings.lapse) changes_ = throttles_ = 0;
    if (++changes_ < settings.threshold) return Verdict::proceed;
    if (throttles_++ == settings.pin_threshold) {
      is_pinned_ = true;
      return Verdict::pin;
    }
    has_been_throttled_ = true;
    throttled_until_ = now + settings.throttle_time;
    return Verdict::throttle;
  }

  /// Faults have brought these pages to a side.
  void note_arrival(Side side, const PageMask& pages, Time now) {
    held_ = std::exchange(holder_, side) == side ? held_ | pages : pages;
    held_since_ = now;
  }

  Time throttled_until() const { return throttled_until_; }
  bool is_pinned() const { return is_pinned_; }

 private:
  Side holder_;
  PageMask held_;
  Time held_since_{};
  Time throttled_until_{};
  std::uint32_t changes_ = 0;
  std::uint32_t throttles_ = 0;
  bool has_been_throttled_ = false;
  bool is_pinned_ = false;
};

}  // namespace uvasim::driver
