#pragma once

#include <span>
#include <vector>

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/timeline/timeline.hpp"

namespace uvasim::profile {

/// The driver knows no steps. A span is the step of its thread that has its times.
void name_after_steps(std::vector<report::Track>& tracks, std::span<const StepResult> steps);

}  // namespace uvasim::profile
