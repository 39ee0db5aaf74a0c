
#include <set>

#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/machine/topology.hpp"
#include "sim/formats/scenario/workload/step_list.hpp"
#include "tools/analysis/explain/explanation.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli::explain_command {
namespace {

const Option device_option{"--device", "NODE", "The CPU or a device; default the first GPU",
                           PathUse::none, suggest_processors};
const Option address_option{"--address", "POINTER",
                            "A buffer's name plus bytes, or a number; default the first buffer"};
const Option write_option{"--write", "", "Follow a write instead of a read"};
const Option before_option{"--before", "STEP",
                           "Make the access before this step; default after all"};

scenario::NodeIndex read_device(const Arguments& arguments, const scenario::Platform& platform) {
  const std::optional<Word> name = arguments.last(device_option);
  if (!name) {
    const auto gpus = platform.nodes_of(scenario::NodeType::gpu);
    return gpus.empty() ? platform.nodes_of(scenario::NodeType::cpu).front() : gpus.front();
  }
  scenario::Documents documents;
  const scenario::Yaml& value = documents.argument(device_option.name, name->text).scalar();
  const scenario::NodeIndex node = scenario::read_node(value, platform);
  const scenario::NodeType type = platform.nodes[node].type;
  if (type != scenario::NodeType::cpu && !scenario::is_device(type)) {
    value.fail("only the CPU, a GPU or an FPGA makes accesses, but '{}' has type {}", name->text,
               platform.nodes[node].kind);
  }
  return node;
}

void read_address(const Arguments& arguments, scenario::Scenario& scenario,
                  explain::Question& question) {
  const std::optional<Word> pointer = arguments.last(address_option);
  if (!pointer) {
    if (scenario.buffers.empty()) {
      arguments.operands.front().fail("the scenario has no buffer; give a number with --address");
    }
    question.buffer = 0;
    return;
  }
  scenario::Documents documents;
  const scenario::Yaml& value = documents.argument(address_option.name, pointer->text).scalar();
  scenario::Scope scope = scenario.threads.front().steps->context->scope;
  if (is_digit(pointer->text.front())) {
    question.offset = static_cast<std::uint64_t>(
        scenario::to_integer(value, read_number(value, scope.params).amount, 0, ~std::uint64_t{0}));
    return;
  }
  const scenario::Pointer found = scope.pointer(value).pointer;
  scenario.buffers = scope.buffers.all();  // it may be the first to name a module's variable
  question.buffer = found.buffer;
  question.offset = static_cast<std::uint64_t>(found.offset);
}

std::string read_step_name(const Word& name, const scenario::Scenario& scenario) {
  std::set<std::string> names;
  for (const scenario::Thread& thread : scenario.threads) {
    scenario::StepCursor cursor(thread.steps);
    while (const scenario::Step* step = cursor.next()) {
      if (step->name == name.text) return name.text;
      if (!step->name.empty()) names.insert(step->name);
    }
  }
  name.fail("no step is named '{}'{}", name.text,
            scenario::suggest_one_of(name.text, std::vector(names.begin(), names.end())));
}

ExitStatus run(const Arguments& arguments) {
  const Outputs outputs(arguments);
  scenario::Scenario scenario = load(arguments);
  explain::Question question{.node = read_device(arguments, scenario.platform),
                             .is_write = arguments.has(write_option)};
  read_address(arguments, scenario, question);
  if (const auto name = arguments.last(before_option))
    question.before_step = read_step_name(*name, scenario);

  const explain::Explanation explanation = explain::explain_access(scenario, question);
  outputs.write(page_of(explanation), [&](std::ostream& out) { write_json(out, explanation); });
  return explanation.fault ? ExitStatus::fault : ExitStatus::done;
}

const CommandRegistration registration(Purpose::look_closer,
                                       {"explain",
                                        "Follow one access hop by hop, cold and then warm",
                                        {scenario_operand},
                                        {device_option, address_option, write_option, before_option,
                                         platform_option, design_option, set_option, json_option,
                                         report_option},
                                        run});

}  // namespace
}  // namespace uvasim::cli::explain_command
