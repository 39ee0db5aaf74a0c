
#include <iostream>
#include <limits>

#include "sim/formats/trace/input/text.hpp"
#include "sim/ptx/module.hpp"
#include "tools/analysis/inspect/follow_warp.hpp"
#include "tools/analysis/inspect/views/launches.hpp"
#include "tools/analysis/report/summary.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/counts.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli::warp {
namespace {

constexpr std::uint64_t any = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t most_rows = 100'000;

const std::vector<std::string> views{"ptx", "source", "memory", "branches"};

Suggestions suggest_views(const Arguments& /*earlier*/, const std::string& /*typed*/) {
  return as_suggestions(views);
}

const Option launch_option{"--launch", "NAME|N",
                           "A step's or a kernel's name, or a number from 1; default the first"};
const Option block_option{"--block", "N|X,Y,Z", "Which block of the grid; default 0"};
const Option warp_option{"--warp", "N", "Which warp of the block; default 0"};
const Option show_option{"--show", "WHAT", "ptx (the default), source, memory or branches",
                         PathUse::none, suggest_views};
const Option from_option{"--from", "STEP", "Start at this instruction of the warp; default 1"};
const Option steps_option{"--steps", "N", "Show this many rows; default 40"};
const Option registers_option{"--registers", "NAMES",
                              "Such as r1,p2: each lane's values after the last step shown"};

inspect::Show read_show(const Word& word) {
  const auto found = std::ranges::find(views, word.text);
  if (found != views.end()) return static_cast<inspect::Show>(found - views.begin());
  word.fail("unknown view '{}'{}", word.text, scenario::suggest_one_of(word.text, views));
}

inspect::WarpChoice read_warp(const Arguments& arguments) {
  inspect::WarpChoice choice;
  if (const auto block = arguments.last(block_option)) {
    choice.block_named_at = block->where;
    choice.block.clear();
    for (const Word& part : split_at_commas(*block)) {
      choice.block.push_back(read_count(part, 0, any));
    }
    if (choice.block.size() > 3) block->fail("a block has a number, or up to three coordinates");
  }
  if (const auto warp = arguments.last(warp_option)) {
    choice.warp_named_at = warp->where;
    choice.warp = static_cast<std::uint32_t>(read_count(*warp, 0, 31));
  }
  if (const auto registers = arguments.last(registers_option)) {
    choice.registers_named_at = registers->where;
    for (const Word& name : split_at_commas(*registers)) {
      if (!name.text.empty()) choice.registers.push_back(name.text);
    }
  }
  if (const auto show = arguments.last(show_option)) choice.show = read_show(*show);
  choice.first_step = read_count(arguments, from_option, 1, any).value_or(choice.first_step);
  choice.rows = read_count(arguments, steps_option, 1, most_rows).value_or(choice.rows);
  return choice;
}

/// A program's launches are known only once it runs.
inspect::LaunchChoice read_launch(const Word& word, const scenario::Scenario& scenario) {
  if (scenario.program) {
    if (!to_number(word.text)) return {word.text};
    return {"", read_count(word, 1, any) - 1};
  }
  const std::optional<inspect::FoundLaunch> found = inspect::find_launch(scenario, word.text);
  if (!found) inspect::refuse_launch(scenario, word.text, word.where);
  return {found->launch.kernel->name, found->earlier};
}

ExitStatus run(const Arguments& arguments) {
  const Outputs outputs(arguments);
  const inspect::WarpChoice choice = read_warp(arguments);
  const scenario::Scenario scenario = load(arguments);
  const Word& workload = (scenario.program ? arguments.program : arguments.operands).front();
  const Word launch = arguments.last(launch_option).value_or(Word{"1", workload.where});

  const auto followed = inspect::follow_warp(scenario, read_launch(launch, scenario), choice);
  const bool has_faulted = !followed.problems.faults.empty();
  if (followed.trace) {
    outputs.write(inspect::warp_page(*followed.trace),
                  [&](std::ostream& out) { write_json(out, *followed.trace); });
  } else if (!has_faulted) {
    launch.fail("the run ended before that warp started");
  }
  std::cerr << report::format_problems(followed.problems);
  return has_faulted ? ExitStatus::fault : ExitStatus::done;
}

const CommandRegistration registration(
    Purpose::look_closer,
    {"warp",
     "Step through one warp of a kernel",
     {scenario_operand},
     {launch_option, block_option, warp_option, show_option, from_option, steps_option,
      registers_option, platform_option, design_option, set_option, json_option, report_option},
     run,
     true});

}  // namespace
}  // namespace uvasim::cli::warp
