#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/analysis/report/comparison.hpp"

namespace uvasim::report {

/// How much longer a rival spends on an activity than the winner. It may be negative.
struct Excess {
  Activity activity = Activity::kernel;
  Time time{};
  std::optional<Cause> cause;  // of most of it, if any one is; its time is an excess too
  bool overlaps_less = false;  // the work itself is not that much longer
};

/// The largest first.
std::vector<Excess> excesses_of(const ComparedDesign& rival, const ComparedDesign& winner);

/// "spends 700 us more on kernels, waiting for ..., with 8 MiB over ...". Empty if it loses
/// nowhere.
std::string describe_losses(const ComparedDesign& rival, const ComparedDesign& winner,
                            const std::string& metric);

}  // namespace uvasim::report
