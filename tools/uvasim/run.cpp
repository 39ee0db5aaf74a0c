#include "tools/uvasim/common.hpp"
#include "tools/uvasim/saved_buffers.hpp"
#include "tools/uvasim/single_run.hpp"

namespace uvasim::cli {
namespace {

ExitStatus run_scenario(const Arguments& arguments) {
  return exit_status_of(run_and_report(arguments));
}

const CommandRegistration run_registration(Purpose::simulate,
                                           {"run",
                                            "Simulate a scenario and say where its time went",
                                            {scenario_operand},
                                            {load_option, save_option},
                                            run_scenario},
                                           single_run_options);

}  // namespace
}  // namespace uvasim::cli
