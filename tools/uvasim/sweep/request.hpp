#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "sim/formats/scenario/scenario.hpp"
#include "tools/analysis/sweep/plan/plan.hpp"
#include "tools/analysis/sweep/slurm/dispatcher.hpp"
#include "tools/analysis/sweep/wishes.hpp"
#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

/// What to simulate, in the user's words.
struct RunWords {
  std::optional<Word> workload;
  std::vector<Word> program;
  std::optional<Word> platform;
  std::optional<Word> design;
  std::vector<sweep::Setting> settings;
  bool functional = false;
  scenario::Lifetime lifetime = scenario::Lifetime::steady;
};

/// What the command line, and the plan file that it may name, ask of `sweep`. All points share its
/// words, unless an axis says otherwise.
struct SweepRequest : RunWords {
  /// Throws an InputError at any mistake that shows without loading a workload.
  explicit SweepRequest(const Arguments& given);

  bool is_in_plan(const Word& text) const { return text.where.file == plan_file; }

  std::shared_ptr<const SourceFile> plan_file;
  std::string name;  // a plan file's
  sweep::Plan plan;
  sweep::Wishes wishes;
  std::vector<std::string> other_inputs;

  Word out;
  sweep::Task limits;  // without points
  std::size_t jobs = 1;
  unsigned threads = 1;  // of each job
  bool retries = false;
  bool is_dry_run = false;
  bool waits = true;
  std::optional<sweep::SlurmOptions> slurm;
};

}  // namespace uvasim::cli
