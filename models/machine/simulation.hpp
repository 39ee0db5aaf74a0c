#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "sim/base/result/result.hpp"
#include "sim/formats/scenario/scenario.hpp"

namespace uvasim {

namespace driver {
class Observer;
}

struct Progress {
  Time simulated{};
  std::uint64_t steps_done = 0;
  std::uint64_t step_count = 0;  // zero for a program
  std::string activity;          // such as "vadd: block 1200 of 4096"; may be empty
  double steps_left = 0;  // with fractions of kernels; of a program, those that it has issued
  double steps_behind = 0;
  bool times_everything = false;
};

struct RunOptions {
  bool functional = false;
  /// Called a few times per second of the host's time.
  std::function<void(const Progress&)> on_progress;
  std::vector<driver::Observer*> observers;
  unsigned threads = 1;  // of the host; no result depends on them
  /// What kernels and programs print goes to standard error unless this is set.
  bool lends_standard_output = false;
  /// Called whenever a program is let go on, and so may print.
  std::function<void()> before_program_turn;
  /// At the end, the bytes of each buffer named here are entered, or its name taken out if it is
  /// not allocated.
  std::map<std::string, std::vector<std::byte>>* contents = nullptr;
};

/// Every setting of every model, for the scenario loader.
const scenario::SettingsCatalogue& settings_catalogue();
/// After a policy or a model has been added, whose name is then among the choices.
void renew_settings_catalogue();

/// Throws an InputError if the scenario's settings contradict each other, or if its program cannot
/// be simulated.
void check(const scenario::Scenario& scenario);

/// Builds the scenario's machine and runs it. A process may call this many times, but
/// not from two threads at once.
Result simulate(const scenario::Scenario& scenario, const RunOptions& options = {});

}  // namespace uvasim
