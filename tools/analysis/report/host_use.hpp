#pragma once

#include <chrono>

#include "sim/base/result/result.hpp"
#include "sim/host/host_memory.hpp"

namespace uvasim::report {

/// The time since `start`, and the most memory that this process has had.
inline Result::Host host_use_since(std::chrono::steady_clock::time_point start) {
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {elapsed.count(), peak_rss_bytes()};
}

}  // namespace uvasim::report
