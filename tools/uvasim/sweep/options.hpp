#pragma once

#include "tools/uvasim/common.hpp"

namespace uvasim::cli {

inline Suggestions suggest_axes(const Arguments& earlier, const std::string& typed) {
  if (typed.starts_with("design=")) return design_option.suggest(earlier, typed);
  if (typed.starts_with("platform=")) return platform_option.suggest(earlier, typed);
  if (typed.starts_with("workload=")) return suggest_workloads(earlier, typed);
  Suggestions axes = suggest_assignments(earlier, typed);
  if (typed.find('=') == std::string::npos) {
    axes.insert(axes.end(), {{"design="}, {"platform="}, {"workload="}});
  }
  return axes;
}

inline const Option vary_option{
    "--vary", "PATH=A,B,...",
    "An axis: a setting, a param, design, platform or workload. A value may "
    "be a range: 1..8, 0..100:25, 4K..1M:x2",
    PathUse::none, suggest_axes};
inline const Option pair_option{"--pair", "PATH,PATH,...", "Advance these axes together"};
inline const Option exclude_option{"--exclude", "PATH=A,...",
                                   "Leave out the points that match all this"};
inline const Option sample_option{"--sample", "N", "Run only N points, drawn at random"};
inline const Option seed_option{"--seed", "N", "For the sample; otherwise 1"};
inline const Option minimize_option{
    "--minimize", "EXPRESSION",
    "Mark the points where this, of the table's columns, is least; may be repeated"};
inline const Option require_option{
    "--require", "CONDITION",
    "Among those that meet this, such as 'time_ns <= 1.05 * best(time_ns)'; may be repeated"};
inline const Option out_option{"--out", "DIR", "The folder for results.csv and each point's result",
                               PathUse::folder};
inline const Option input_option{"--input", "FILE",
                                 "A file that the program reads; may be repeated", PathUse::read};
inline const Option at_once_option{"-j", "N", "Run N points at once; otherwise one a processor"};
inline const Option timeout_option{"--timeout", "TIME",
                                   "For each point: 30s, 10min, none; otherwise 1h"};
inline const Option retry_option{"--retry", "", "Run again the points that crashed or timed out"};
inline const Option dry_run_option{"--dry-run", "",
                                   "Check the points and count them, but run none"};
inline const Option slurm_option{"--slurm", "", "Run the points as job arrays"};
inline const Option partition_option{"--partition", "NAME", "For sbatch"};
inline const Option time_option{"--time", "H:MM:SS", "For sbatch: each task's time limit"};
inline const Option memory_option{"--mem", "SIZE", "For sbatch: each task's memory"};
inline const Option sbatch_option{
    "--sbatch", "OPTION=VALUE", "Any other option of sbatch, without its dashes; may be repeated"};
inline const Option per_task_option{"--per-task", "N",
                                    "Points in each task of an array; otherwise 1"};
inline const Option no_wait_option{"--no-wait", "", "Submit the points and return"};
inline const Option task_option{"--task", "FILE", "Run one task of a job array, as --slurm does",
                                PathUse::read};

}  // namespace uvasim::cli
