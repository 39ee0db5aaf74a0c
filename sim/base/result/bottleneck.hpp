#pragma once

#include <string>

#include "sim/base/result/result.hpp"

namespace uvasim {

/// One sentence on the result's `limiting` share. Empty if it has none.
std::string describe_bottleneck(const Result& result);

}  // namespace uvasim
