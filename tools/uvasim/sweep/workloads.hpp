#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/analysis/sweep/store/inputs.hpp"
#include "tools/analysis/sweep/store/recipe.hpp"
#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

/// What `run` or `exec` would be given to do what the recipe says.
Arguments arguments_of(const sweep::Recipe& recipe);

/// Loads the points of a sweep, and opens each workload only once. Throws InputError.
class Workloads {
 public:
  scenario::Scenario load(const sweep::Recipe& recipe);

  struct Recorded {
    scenario::Scenario scenario;
    sweep::Inputs inputs;  // even those that were read for an earlier point
  };
  Recorded load(const sweep::Recipe& recipe, sweep::InputRecorder& recorder);

 private:
  struct Open {
    scenario::ScenarioFile file;
    sweep::Inputs held;          // what it reads only once
    std::set<std::string> seen;  // the paths of all that it has read
  };

  Open& open(const sweep::Recipe& recipe);
  void note_program(const std::vector<std::string>& command);

  std::map<std::pair<std::string, std::vector<std::string>>, Open> open_;
  std::map<std::string, std::vector<std::string>> libraries_;  // by program
};

}  // namespace uvasim::cli
