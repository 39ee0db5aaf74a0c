#pragma once

#include <string>
#include <vector>

#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::sweep {

/// All that it takes to run a point.
struct Recipe {
  std::string id;         // the same for all runs that must give the same result
  std::string directory;  // from which the paths below are meant
  std::string workload;   // a scenario or a trace, or else
  std::vector<std::string> program;
  scenario::LoadOptions options;
  bool functional = false;
  std::string inputs;     // the name of their list in the sweep's folder
  std::string simulator;  // its fingerprint
};

/// The points that one task of a job array runs.
struct Task {
  std::vector<Recipe> points;
  std::string timeout;     // as --timeout takes it
  std::string time_limit;  // as a Failure has it
};

/// Why a point has no result.
struct Failure {
  std::string status;  // "timeout" or "error"
  std::string cause;
  std::string time_limit;     // the limits under which it timed out, to be compared as text
  bool is_transient = false;  // another try may well go better
};

/// What is kept of a point: the JSON of its result with the recipe added, or that of its failure.
std::string point_json(const Recipe& recipe, std::string result_json);
std::string point_json(const Recipe& recipe, const Failure& failure);

std::string task_json(const Task& task);

/// Both throw an InputError at `named_at` if the file is anything else.
Recipe read_recipe(const std::string& point_file, const SourceLocation& named_at);
Task read_task(const std::string& task_file, const SourceLocation& named_at);

}  // namespace uvasim::sweep
