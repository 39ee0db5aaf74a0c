#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sim/formats/scenario/scenario.hpp"
#include "tools/analysis/sweep/plan/plan.hpp"
#include "tools/analysis/sweep/slurm/dispatcher.hpp"
#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

/// What the command line, and the plan file that it may name, ask of `sweep`.
struct SweepRequest {
  /// Throws an InputError at any mistake that shows without loading a workload.
  explicit SweepRequest(const Arguments& given);

  bool is_in_plan(const sweep::Text& text) const { return text.where.file == plan_file; }

  std::shared_ptr<const SourceFile> plan_file;
  std::string name;  // a plan file's
  sweep::Plan plan;

  // What all points share, unless an axis says otherwise.
  std::optional<sweep::Text> workload;
  std::vector<sweep::Text> program;
  std::optional<sweep::Text> platform;
  std::optional<sweep::Text> design;
  std::vector<sweep::Setting> settings;
  std::vector<std::string> other_inputs;
  bool functional = false;
  scenario::Lifetime lifetime = scenario::Lifetime::steady;

  sweep::Text out;
  sweep::Task limits;  // without points
  std::size_t jobs = 1;
  bool retries = false;
  bool is_dry_run = false;
  bool waits = true;
  std::optional<sweep::SlurmOptions> slurm;
};

}  // namespace uvasim::cli
