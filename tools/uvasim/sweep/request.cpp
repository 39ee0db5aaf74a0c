#include "tools/uvasim/sweep/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/host/files.hpp"
#include "tools/analysis/sweep/plan/plan_file.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/forked_job.hpp"
#include "tools/uvasim/sweep/options.hpp"

namespace uvasim::cli {
namespace {

using sweep::Text;

Text text_of(const Word& word) { return {word.text, word.where}; }

std::vector<Text> values_of(const Arguments& arguments, const Option& option) {
  std::vector<Text> values;
  for (const Word& word : arguments.all(option)) values.push_back(text_of(word));
  return values;
}

std::optional<Text> value_of(const Arguments& arguments, const Option& option) {
  const std::optional<Word> word = arguments.last(option);
  return word ? std::optional(text_of(*word)) : std::nullopt;
}

std::optional<std::uint64_t> number_of(const Arguments& arguments, const Option& option,
                                       std::uint64_t min = 1) {
  const std::optional<Text> value = value_of(arguments, option);
  return value ? std::optional(value->whole_number(min)) : std::nullopt;
}

/// Those of a plan file may stand unused, so that one plan serves a laptop and a cluster.
void refuse_idle_options(const Arguments& given) {
  if (given.has(slurm_option)) return;
  for (const Option& option : {partition_option, time_option, memory_option, sbatch_option,
                               per_task_option, no_wait_option}) {
    if (const auto value = value_of(given, option)) value->fail(option.name + " needs --slurm");
  }
}

/// The flags add to the plan file, and an axis among them replaces the file's.
void add_to_plan(sweep::Plan& plan, const Arguments& arguments) {
  std::vector<bool> is_replaceable(plan.axes.size(), true);
  for (const Text& text : values_of(arguments, vary_option)) {
    sweep::Axis axis = sweep::read_axis(text);
    std::size_t place = 0;
    while (place < plan.axes.size() && plan.axes[place].path.text != axis.path.text) ++place;
    if (place < is_replaceable.size() && is_replaceable[place]) {
      plan.axes[place] = std::move(axis);
      is_replaceable[place] = false;
    } else {
      plan.axes.push_back(std::move(axis));
    }
  }
  for (const Text& text : values_of(arguments, pair_option)) plan.pairs.push_back(text.items());
  for (const Text& text : values_of(arguments, exclude_option)) {
    plan.exclusions.push_back(sweep::read_exclusion(text));
  }
  plan.sample = number_of(arguments, sample_option);
  plan.seed = number_of(arguments, seed_option, 0).value_or(plan.seed);
  if (const auto seed = value_of(arguments, seed_option); seed && !plan.sample) {
    seed->fail("this seed is for a sample; the simulation's own is the setting sim.seed");
  }
}

void require_one_workload(const SweepRequest& request) {
  bool is_varied = false;
  for (const sweep::Axis& axis : request.plan.axes) {
    const std::string& path = axis.path.text;
    if (path == "workload") is_varied = true;
    if (path == "workload" && !request.program.empty()) {
      axis.path.fail("vary the workload or give a program, not both");
    }
    if (!path.starts_with(sweep::argument_prefix)) continue;
    const std::string mark = "{" + path.substr(sweep::argument_prefix.size()) + "}";
    const auto has_mark = [&](const Text& word) { return word.text.find(mark) != word.text.npos; };
    if (std::ranges::none_of(request.program, has_mark)) {
      axis.path.fail(fmt::format("'{}' needs a program with {} in its arguments", path, mark));
    }
  }
  if (!is_varied && !request.workload && request.program.empty()) {
    throw InputError({}, "'sweep' needs a scenario, a trace, a plan or a program after '--'");
  }
}

sweep::Task limits_in(const Arguments& arguments) {
  const auto slurm_time =
      arguments.has(slurm_option) ? value_of(arguments, time_option) : std::nullopt;
  const Text usual{slurm_time ? "none" : "1h"};
  const std::optional<double> seconds =
      value_of(arguments, timeout_option).value_or(usual).seconds();
  const std::string timeout = seconds ? fmt::format("{} s", *seconds) : "none";
  return {.timeout = timeout, .time_limit = timeout + (slurm_time ? ", " + slurm_time->text : "")};
}

std::string sbatch_word(const Text& option) {
  const std::string name = option.text.substr(0, option.text.find('='));
  if (name.starts_with('-')) option.fail("give sbatch's long option without its dashes");
  for (const char* ours : {"array", "chdir", "error", "job-name", "output", "wrap"}) {
    if (name == ours) option.fail(fmt::format("the sweep sets sbatch's '{}' itself", name));
  }
  return "--" + option.text;
}

sweep::SlurmOptions slurm_options_in(const Arguments& arguments) {
  sweep::SlurmOptions options{.points_per_task = number_of(arguments, per_task_option).value_or(1),
                              .tasks_at_once = number_of(arguments, at_once_option),
                              .limits = limits_in(arguments),
                              .simulator = std::filesystem::read_symlink("/proc/self/exe"),
                              .asked_at = arguments.last(slurm_option)->where};
  for (const Option& option : {partition_option, time_option, memory_option}) {
    if (const auto value = value_of(arguments, option)) {
      options.sbatch.push_back(option.name + "=" + value->text);
    }
  }
  for (const Text& option : values_of(arguments, sbatch_option)) {
    options.sbatch.push_back(sbatch_word(option));
  }
  return options;
}

/// Gives the arguments with the file's options before them, so that a flag wins.
Arguments take_plan_file(SweepRequest& request, sweep::PlanFile file, const Arguments& given) {
  request.name = std::move(file.name);
  request.plan_file = file.plan.axes.front().path.where.file;
  request.plan = std::move(file.plan);
  request.workload = std::move(file.workload);
  request.program = std::move(file.program);
  request.settings = std::move(file.settings);
  Arguments merged;
  for (const sweep::Setting& option : file.options) {
    merged.options.emplace_back(Option{"--" + option.path.text},
                                Word{option.value.text, option.value.where});
  }
  merged.options.insert(merged.options.end(), given.options.begin(), given.options.end());
  return merged;
}

}  // namespace

SweepRequest::SweepRequest(const Arguments& given) {
  refuse_idle_options(given);
  if (!given.operands.empty()) workload = text_of(given.operands.front());
  for (const Word& word : given.program) program.push_back(text_of(word));
  std::optional<sweep::PlanFile> file = workload ? sweep::read_plan_file(*workload) : std::nullopt;
  const Arguments arguments = file ? take_plan_file(*this, std::move(*file), given) : given;

  add_to_plan(plan, arguments);
  require_one_workload(*this);
  if (plan.axes.empty()) {
    throw InputError({}, "'sweep' needs something to vary, such as --vary gpu0.link.gen=3,4,5");
  }
  platform = value_of(arguments, platform_option);
  design = value_of(arguments, design_option);
  for (const Text& text : values_of(arguments, set_option)) {
    settings.push_back(sweep::split_setting(text, "PATH=VALUE, such as gpu0.link.gen=4"));
  }
  for (const Text& input : values_of(arguments, input_option)) {
    if (!file_exists(input.text)) input.fail(fmt::format("there is no file '{}'", input.text));
    other_inputs.push_back(input.text);
  }
  functional = arguments.has(functional_option);
  lifetime = load_options(arguments).lifetime;

  is_dry_run = arguments.has(dry_run_option);
  out = value_of(arguments, out_option).value_or(Text{});
  if (out.text.empty() && !is_dry_run) {
    throw InputError({}, "'sweep' needs a folder for its results: --out DIR");
  }
  limits = limits_in(arguments);
  jobs = number_of(arguments, at_once_option).value_or(usable_processors());
  retries = arguments.has(retry_option);
  waits = !arguments.has(no_wait_option);
  if (arguments.has(slurm_option)) slurm = slurm_options_in(arguments);
}

}  // namespace uvasim::cli
