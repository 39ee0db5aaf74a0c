#pragma once

#include <functional>
#include <utility>

#include "models/hardware/cpu/core.hpp"

namespace uvasim::cpu {

/// A stand-in that shows each access to `see` as it passes, and calls `on_end` after the last.
class WatchedAccesses final : public AccessStream {
 public:
  WatchedAccesses(AccessStream& inner, std::function<void(const Access&)> see,
                  std::function<void()> on_end = {})
      : inner_(inner), see_(std::move(see)), on_end_(std::move(on_end)) {}

  bool next(Access& access) override {
    const bool has_next = inner_.next(access);
    if (has_next) see_(access);
    if (!has_next && on_end_) on_end_();
    return has_next;
  }
  bool is_workload() const override { return inner_.is_workload(); }

 private:
  AccessStream& inner_;
  std::function<void(const Access&)> see_;
  std::function<void()> on_end_;
};

}  // namespace uvasim::cpu
