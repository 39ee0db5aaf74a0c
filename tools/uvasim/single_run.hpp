#pragma once

#include <memory>
#include <vector>

#include "models/machine/simulation.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli {

/// What an option adds to a single run: it may watch the machine, and write a file afterwards.
class AddOn {
 public:
  virtual ~AddOn() = default;

  virtual driver::Observer* observer() { return nullptr; }
  virtual std::vector<Output> outputs(const Result& /*result*/) { return {}; }
  /// After the outputs are written.
  virtual void finish(const Result& /*result*/) {}
};

/// An add-on's file defines one of these. `make` gives null if its options were not used.
struct AddOnRegistration {
  using Make = std::unique_ptr<AddOn> (*)(const Arguments&);
  AddOnRegistration(std::vector<Option> (*options)(), Make make);
};

/// Those that `run` and `exec` share.
std::vector<Option> single_run_options();

enum class SummaryTo : std::uint8_t { standard_output, standard_error };

/// Simulates the scenario, trace or program that the arguments name, and writes every report.
Result run_and_report(const Arguments& arguments, SummaryTo summary_to);

ExitStatus exit_status_of(const Result& result);

}  // namespace uvasim::cli
