#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

// A fault is the program's to handle, but it knows nothing of what --check-memory finds.
ExitStatus execute_program(const Arguments& arguments) {
  const Result result = run_and_report(arguments);
  if (!result.program_status || (result.program_status == 0 && !result.findings.empty())) {
    return ExitStatus::fault;
  }
  return static_cast<ExitStatus>(*result.program_status);
}

const CommandRegistration exec_registration(
    Purpose::simulate,
    {"exec", "Run a CUDA program on the simulated machine", {}, {}, execute_program, true},
    single_run_options);

}  // namespace
}  // namespace uvasim::cli
