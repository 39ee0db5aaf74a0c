#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/analysis/report/sweep_table.hpp"
#include "tools/analysis/sweep/store/folder.hpp"
#include "tools/uvasim/sweep/request.hpp"
#include "tools/uvasim/sweep/workloads.hpp"

namespace uvasim::cli {

/// A sweep of which every point has been loaded and checked.
struct CheckedSweep {
  struct Point {
    std::vector<sweep::Table::Value> values;
    sweep::Recipe recipe;
  };

  /// Throws an InputError that says at which point the mistake is.
  CheckedSweep(const SweepRequest& request, Workloads& workloads);

  /// Of the points that the folder has.
  sweep::Table table_in(const sweep::Folder& folder) const;

  std::string name;
  std::vector<sweep::Table::Axis> axes;
  std::vector<Point> points;
  std::map<std::string, std::string> input_files;  // for the folder
  std::set<std::string> input_paths;               // which no output may replace
};

}  // namespace uvasim::cli
