#pragma once

#include "sim/report/activity.hpp"

namespace uvasim::driver {

using uvasim::Activity;

}  // namespace uvasim::driver
