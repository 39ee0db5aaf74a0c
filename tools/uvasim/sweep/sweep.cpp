#include <fmt/format.h>
#include <sys/resource.h>

#include "sim/host/interruption.hpp"
#include "tools/analysis/report/html/page.hpp"
#include "tools/analysis/report/terminal_text.hpp"
#include "tools/analysis/sweep/store/fingerprint.hpp"
#include "tools/analysis/sweep/table_formats.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/outputs.hpp"
#include "tools/uvasim/sweep/options.hpp"
#include "tools/uvasim/sweep/point_runner.hpp"
#include "tools/uvasim/sweep/sweep_run.hpp"

namespace uvasim::cli {
namespace {

/// On a node of the cluster. Many tasks add to the folder at once, so none of them claims it.
ExitStatus run_task(const Word& file) {
  const sweep::Task task = sweep::read_task(file.text, file.where);
  const sweep::Folder folder(sweep::Batch::sweep_of(file.text), file.where);
  std::vector<const sweep::Recipe*> missing;
  for (const sweep::Recipe& recipe : task.points) {
    if (recipe.simulator != sweep::simulator_fingerprint()) {
      throw InputError({}, "the simulator has changed since the task was submitted");
    }
    std::error_code error;
    std::filesystem::current_path(recipe.directory, error);  // the kept inputs may do without
    if (!folder.has_point(recipe.id)) missing.push_back(&recipe);
  }
  const InterruptionGuard guard;
  Workloads workloads;
  PointRunner(folder, workloads, task, 1).run(missing, 1, [](std::size_t) {});
  return ExitStatus::done;
}

void protect_folder(const Arguments& arguments, const sweep::Folder& folder) {
  for (const auto& [option, path] : arguments.options) {
    if (!option.is_output() || !folder.owns(path.text)) continue;
    path.fail("'{}' is the sweep's table, or among its other files", path.text);
  }
}

/// Each trace stays open, and so do three files for each point that is running.
void allow_many_open_files() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) != 0) return;
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
}

ExitStatus run_sweep(const Arguments& arguments) {
  if (const std::optional<Word> task = arguments.last(task_option)) return run_task(*task);
  const SweepRequest request(arguments);
  allow_many_open_files();
  SweepRun run(request);
  if (request.is_dry_run) {
    if (!request.out.text.empty()) run.folder().require_ours();
    print(fmt::format("{}, all valid; {} to run\n", count_of(run.sweep().points.size(), "point"),
                      run.missing_points().size()));
    return ExitStatus::done;
  }
  run.prepare();  // first, since an output may lie in the folder
  protect_folder(arguments, run.folder());
  const Outputs outputs(arguments);
  for (const std::string& input : run.sweep().input_paths) outputs.protect(input);
  const sweep::Table table = run.finish();

  if (table.rows.size() == run.sweep().points.size()) request.wishes.require_columns(table);
  std::vector<Output> files{
      {json_option, [&](std::ostream& out) { sweep::write_table_json(out, table); }},
      {report_option, [&](std::ostream& out) { report::write_html(out, table); }}};
  if (is_interrupted()) files.clear();  // a part must not replace a whole from before
  const bool is_complete = table.rows.size() == run.sweep().points.size();
  outputs.write((is_complete ? sweep::format_table(table) : "") + run.account(table), files);
  return ExitStatus::done;
}

const CommandRegistration sweep_registration(
    Purpose::simulate,
    {"sweep",
     "Run many variants of a scenario, here or on Slurm, into one table",
     {{"SCENARIO", "a scenario, a trace, a workload from 'uvasim list', or a plan in YAML", false,
       PathUse::read, suggest_workloads}},
     {vary_option,     pair_option,     exclude_option,  sample_option,    seed_option,
      out_option,      platform_option, design_option,   set_option,       functional_option,
      input_option,    json_option,     report_option,   at_once_option,   timeout_option,
      retry_option,    dry_run_option,  slurm_option,    partition_option, time_option,
      memory_option,   sbatch_option,   per_task_option, no_wait_option,   task_option,
      lifetime_option, threads_option,  minimize_option, require_option},
     run_sweep,
     true});

}  // namespace
}  // namespace uvasim::cli
