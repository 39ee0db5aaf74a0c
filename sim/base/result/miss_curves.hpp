#pragma once

#include "sim/base/result/result.hpp"

namespace uvasim {

/// Adds a section for each TLB whose statistics have a miss curve.
void add_miss_curves(Result& result);

}  // namespace uvasim
