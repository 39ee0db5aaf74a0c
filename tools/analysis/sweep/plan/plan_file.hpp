#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tools/analysis/sweep/plan/plan.hpp"

namespace uvasim::sweep {

/// A sweep in YAML.
struct PlanFile {
  std::string name;
  Plan plan;  // but for the sample, which is among the options
  std::optional<Text> workload;
  std::vector<Text> program;
  std::vector<Setting> settings;
  std::vector<Setting> options;  // each key stands for the flag of its name
};

/// Nothing unless `path` is YAML with a key `vary` or `workload`. Throws InputError.
std::optional<PlanFile> read_plan_file(const Text& path);

}  // namespace uvasim::sweep
