#pragma once

#include <cfenv>

namespace uvasim {

/// While it lives, this thread rounds to nearest and keeps subnormal numbers, as the interpreter
/// assumes. A program that links us may have chosen otherwise, if only through -ffast-math.
class DefaultFloatingPoint {
 public:
  DefaultFloatingPoint() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  ~DefaultFloatingPoint() { std::fesetenv(&before_); }
  DefaultFloatingPoint(const DefaultFloatingPoint&) = delete;
  DefaultFloatingPoint& operator=(const DefaultFloatingPoint&) = delete;

 private:
  std::fenv_t before_{};
};

}  // namespace uvasim
