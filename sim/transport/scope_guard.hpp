#pragma once

#include <functional>
#include <utility>

namespace uvasim {

/// Ends something that has begun, however its scope is left.
class [[nodiscard]] ScopeGuard {
 public:
  ScopeGuard() = default;
  explicit ScopeGuard(std::function<void()> ending) : ending_(std::move(ending)) {}
  ScopeGuard(ScopeGuard&& other) noexcept : ending_(std::exchange(other.ending_, nullptr)) {}
  ScopeGuard& operator=(ScopeGuard&& other) noexcept {
    std::swap(ending_, other.ending_);
    return *this;
  }
  ~ScopeGuard() { end(); }

  void end() {
    if (ending_) std::exchange(ending_, nullptr)();
  }

 private:
  std::function<void()> ending_;
};

}  // namespace uvasim
