#pragma once

#include <string>

#include "tools/analysis/inspect/views/warp_trace.hpp"

namespace uvasim::inspect {

/// "lane 3", "lanes 0-15, 20", "lanes 0, 2, ... 30".
std::string format_lanes(simt::LaneMask lanes);
/// A character for each lane: # runs, - fails the guard, . is on another path, x has exited.
std::string lane_map(const WarpStep& step);

std::string format_lane(const RegisterValue& value, unsigned lane);
/// All the lanes' values in a few words: "7", "0, 4, ... 124", "0 (16 lanes), 9, 2 and 14 more".
std::string format_value(const RegisterValue& value);

}  // namespace uvasim::inspect
