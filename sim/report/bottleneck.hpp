#pragma once

#include <string>

#include "sim/report/result.hpp"

namespace uvasim::report {

/// One sentence on the result's `limiting` share. Empty if it has none.
std::string describe_bottleneck(const Result& result);

}  // namespace uvasim::report
