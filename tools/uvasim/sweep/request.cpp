#include "tools/uvasim/sweep/request.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/base/text.hpp"
#include "sim/host/files.hpp"
#include "sim/host/thread_team.hpp"
#include "tools/analysis/sweep/plan/plan_file.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/forked_job.hpp"
#include "tools/uvasim/sweep/options.hpp"

namespace uvasim::cli {
namespace {

std::optional<std::uint64_t> number_of(const Arguments& arguments, const Option& option,
                                       std::uint64_t min = 1) {
  const std::optional<Word> value = arguments.last(option);
  return value ? std::optional(value->whole_number(min)) : std::nullopt;
}

/// Those of a plan file may stand unused, so that one plan serves a laptop and a cluster.
void refuse_idle_options(const Arguments& given) {
  if (given.has(slurm_option)) return;
  for (const Option& option : {partition_option, time_option, memory_option, sbatch_option,
                               per_task_option, no_wait_option}) {
    if (const auto value = given.last(option)) value->fail(option.name + " needs --slurm");
  }
}

/// The flags add to the plan file, and an axis among them replaces the file's.
void add_to_plan(sweep::Plan& plan, const Arguments& arguments) {
  std::vector<bool> is_replaceable(plan.axes.size(), true);
  for (const Word& text : arguments.all(vary_option)) {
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
  for (const Word& text : arguments.all(pair_option)) plan.pairs.push_back(text.items());
  for (const Word& text : arguments.all(exclude_option)) {
    plan.exclusions.push_back(sweep::read_exclusion(text));
  }
  plan.sample = number_of(arguments, sample_option);
  plan.seed = number_of(arguments, seed_option, 0).value_or(plan.seed);
  if (const auto seed = arguments.last(seed_option); seed && !plan.sample) {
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
    const auto has_mark = [&](const Word& word) { return contains(word.text, mark); };
    if (std::ranges::none_of(request.program, has_mark)) {
      axis.path.fail("'{}' needs a program with {} in its arguments", path, mark);
    }
  }
  if (!is_varied && !request.workload && request.program.empty()) {
    throw InputError({}, "'sweep' needs a scenario, a trace, a plan or a program after '--'");
  }
}

sweep::Task limits_in(const Arguments& arguments) {
  const auto slurm_time = arguments.has(slurm_option) ? arguments.last(time_option) : std::nullopt;
  const Word usual{slurm_time ? "none" : "1h"};
  const std::optional<double> seconds = arguments.last(timeout_option).value_or(usual).seconds();
  const std::string timeout = seconds ? fmt::format("{} s", *seconds) : "none";
  return {.timeout = timeout, .time_limit = timeout + (slurm_time ? ", " + slurm_time->text : "")};
}

std::string sbatch_word(const Word& option) {
  const std::string name = option.text.substr(0, option.text.find('='));
  if (name.starts_with('-')) option.fail("give sbatch's long option without its dashes");
  for (const char* ours : {"array", "chdir", "error", "job-name", "output", "wrap"}) {
    if (name == ours) option.fail("the sweep sets sbatch's '{}' itself", name);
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
    if (const auto value = arguments.last(option)) {
      options.sbatch.push_back(option.name + "=" + value->text);
    }
  }
  for (const Word& option : arguments.all(sbatch_option)) {
    if (!option.text.starts_with("clusters=") && !option.text.starts_with("cluster=")) {
      options.sbatch.push_back(sbatch_word(option));
      continue;
    }
    options.cluster = option.text.substr(option.text.find('=') + 1);
    if (options.cluster == "all" || options.cluster.find(',') != std::string::npos)
      option.fail("a sweep runs on one cluster, since its jobs wait for each other");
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
    merged.options.emplace_back(Option{"--" + option.path.text}, option.value);
  }
  merged.options.insert(merged.options.end(), given.options.begin(), given.options.end());
  return merged;
}

}  // namespace

SweepRequest::SweepRequest(const Arguments& given) {
  refuse_idle_options(given);
  if (!given.operands.empty()) workload = given.operands.front();
  program = given.program;
  std::optional<sweep::PlanFile> file = workload ? sweep::read_plan_file(*workload) : std::nullopt;
  const Arguments arguments = file ? take_plan_file(*this, std::move(*file), given) : given;

  add_to_plan(plan, arguments);
  require_one_workload(*this);
  if (plan.axes.empty()) {
    throw InputError({}, "'sweep' needs something to vary, such as --vary gpu0.link.gen=3,4,5");
  }
  platform = arguments.last(platform_option);
  design = arguments.last(design_option);
  for (const Word& text : arguments.all(set_option)) {
    settings.push_back(sweep::split_setting(text, "PATH=VALUE, such as gpu0.link.gen=4"));
  }
  for (const Word& input : arguments.all(input_option)) {
    if (!file_exists(input.text)) input.fail("there is no file '{}'", input.text);
    other_inputs.push_back(input.text);
  }
  wishes = {arguments.all(minimize_option), arguments.all(require_option)};
  wishes.check();
  functional = arguments.has(functional_option);
  lifetime = load_options(arguments).lifetime;

  is_dry_run = arguments.has(dry_run_option);
  out = arguments.last(out_option).value_or(Word{});
  if (out.text.empty() && !is_dry_run) {
    throw InputError({}, "'sweep' needs a folder for its results: --out DIR");
  }
  limits = limits_in(arguments);
  jobs = number_of(arguments, at_once_option).value_or(usable_processors());
  threads = threads_for(arguments, jobs);
  retries = arguments.has(retry_option);
  waits = !arguments.has(no_wait_option);
  if (arguments.has(slurm_option)) slurm = slurm_options_in(arguments);
}

}  // namespace uvasim::cli
