#pragma once

#include <chrono>

#include "sim/base/result/result.hpp"

namespace uvasim::report {

/// The time since `start`, and the most memory that this process has had.
Result::Host host_use_since(std::chrono::steady_clock::time_point start);

}  // namespace uvasim::report
