#pragma once

#include <memory>
#include <vector>

#include "models/machine/simulation.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli {

/// What an option adds to a single run: it may watch the machine, and write a file afterwards.
struct AddOn {
  std::shared_ptr<driver::Observer> observer;
  std::function<std::vector<Output>(const Result&)> outputs;
  std::function<void(const Result&)> finish;  // after the outputs are written
};

/// An add-on's file defines one of these. `make` gives an empty one if its options were not used.
struct AddOnRegistration {
  using Make = AddOn (*)(const Arguments&);
  AddOnRegistration(std::vector<Option> options, Make make);
};

/// Those that `run` and `exec` share.
std::vector<Option> single_run_options();

/// Simulates the scenario, trace or program that the arguments name, and writes every report.
/// The summary of a program goes to standard error.
Result run_and_report(const Arguments& arguments);

ExitStatus exit_status_of(const Result& result);

}  // namespace uvasim::cli
