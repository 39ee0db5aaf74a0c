#pragma once

#include <vector>

#include "sim/formats/scenario/workload/step_list.hpp"

namespace uvasim::scenario {

/// Each thread's steps as they are written, with no expression worked out yet.
std::vector<StepList> parse_threads(const std::vector<WrittenThread>& threads, Scope& scope);

}  // namespace uvasim::scenario
