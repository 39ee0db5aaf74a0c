#pragma once

#include <fmt/core.h>

#include <string>

#include "sim/ptx/simt/lanes.hpp"

namespace uvasim::simt {

/// "(1, 0, 0)".
inline std::string format_index(Dim3 index) {
  return fmt::format("({}, {}, {})", index.x, index.y, index.z);
}

}  // namespace uvasim::simt
