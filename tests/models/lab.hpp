#pragma once

#include "models/hardware/common/context.hpp"
#include "sim/transport/kernel.hpp"

namespace uvasim::testing {

/// An environment for parts that are tested alone.
struct Lab : Kernel, Environment {
  explicit Lab(SimSettings settings = {}) : Environment{scheduler(), settings} {}
};

}  // namespace uvasim::testing
