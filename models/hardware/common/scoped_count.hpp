#pragma once

namespace uvasim {

/// Adds one to a count for as long as it lives.
class ScopedCount {
 public:
  explicit ScopedCount(unsigned& count) : count_(count) { ++count_; }
  ~ScopedCount() { --count_; }
  ScopedCount(const ScopedCount&) = delete;
  ScopedCount& operator=(const ScopedCount&) = delete;

 private:
  unsigned& count_;
};

}  // namespace uvasim
