#pragma once

#include <string>
#include <vector>

#include "sim/base/result/result.hpp"
#include "tools/analysis/report/profile.hpp"
#include "tools/analysis/report/sweep_table.hpp"

namespace uvasim::report {

struct Hint {
  std::string title;
  std::string text;   // what was measured, and what to try
  double weight = 0;  // of a run's hint, the share of the time that its advice bears on
};

/// The weightiest first. A functional run has none, since nothing in it costs time.
std::vector<Hint> hints_for(const Result& result, const Profile& profile);

/// The best and the worst point, and how much each axis matters.
std::vector<Hint> hints_for(const sweep::Table& table);

}  // namespace uvasim::report
