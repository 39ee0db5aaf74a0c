#include <fmt/format.h>

#include "models/machine/simulation.hpp"
#include "sim/base/text.hpp"
#include "sim/formats/scenario/traces.hpp"
#include "tools/analysis/report/json.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli {
namespace {

ExitStatus check_scenario(const Arguments& arguments) {
  const Outputs outputs(arguments);
  const Word& name = arguments.operands.front();
  const scenario::Scenario scenario = load(arguments);
  check(scenario);
  scenario::verify_traces(scenario);

  const std::string text = fmt::format(
      "{}: ok, {} and {} on {}, design {}", name.text, count_of(scenario.buffers.size(), "buffer"),
      count_of(scenario.step_count, "step"), scenario.platform.name, scenario.design);
  outputs.write(
      printable(text) + "\n",
      {{json_option, [&](std::ostream& out) { report::write_config_json(out, scenario.config); }}});
  return ExitStatus::done;
}

const CommandRegistration check_registration(Purpose::look_up,
                                             {"check",
                                              "Look for mistakes in a scenario without running it",
                                              {scenario_operand},
                                              {platform_option, design_option, set_option,
                                               json_option},
                                              check_scenario});

}  // namespace
}  // namespace uvasim::cli
