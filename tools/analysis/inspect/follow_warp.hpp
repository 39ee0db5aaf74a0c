#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/base/result/result.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "tools/analysis/inspect/views/warp_trace.hpp"

namespace uvasim::inspect {

/// One launch of a run.
struct LaunchChoice {
  std::string kernel;         // empty for any
  std::uint64_t earlier = 0;  // launches of it that start before
};

struct FollowedWarp {
  std::optional<WarpTrace> trace;  // none if the warp never started
  Result problems;                 // the faults that ended the run before the warp had
};

/// Runs the scenario without time until the warp's block has ended. Throws an InputError if the
/// launch lacks what `warp` names.
FollowedWarp follow_warp(const scenario::Scenario& scenario, const LaunchChoice& launch,
                         const WarpChoice& warp);

}  // namespace uvasim::inspect
