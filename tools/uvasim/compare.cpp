#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "models/machine/simulation.hpp"
#include "sim/report/comparison.hpp"
#include "sim/report/html/comparison_page.hpp"
#include "sim/scenario/presets.hpp"
#include "sim/scenario/traces.hpp"
#include "sim/trace/input/text.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/forked_job.hpp"
#include "tools/uvasim/outputs.hpp"
#include "tools/uvasim/race.hpp"

namespace uvasim::cli {
namespace {

const Option designs_option{"--designs", "A,B,...", "Presets or files; otherwise every preset",
                            PathUse::read, suggest_presets<scenario::PresetKind::design>};
const Option jobs_option{"-j", "N", "Run N designs at once; otherwise one a processor, up to 4"};

/// From copying by hand to sharing everything, and then any others.
std::vector<Word> every_design() {
  constexpr std::array<std::string_view, 7> order{
      "separate", "uva", "uva-pinned", "zero-copy", "managed", "managed-prefetch", "svm"};
  std::vector<Word> designs;
  for (const scenario::Preset& preset : scenario::presets(scenario::PresetKind::design)) {
    designs.push_back({preset.name});
  }
  const auto place = [&](const Word& design) {
    return std::find(order.begin(), order.end(), design.text);
  };
  std::stable_sort(designs.begin(), designs.end(),
                   [&](const Word& a, const Word& b) { return place(a) < place(b); });
  return designs;
}

std::vector<Word> chosen_designs(const Arguments& arguments) {
  const std::optional<Word> list = arguments.last(designs_option);
  if (!list) return every_design();
  std::vector<Word> designs = list->items();
  for (const Word& design : designs) {
    if (design.text.empty()) {
      throw InputError(design.where, "expected a design's name or file here");
    }
  }
  return designs;
}

std::size_t jobs_at_once(const Arguments& arguments) {
  constexpr std::size_t most_by_default = 4;  // each has a whole machine's buffers in memory
  const std::optional<Word> word = arguments.last(jobs_option);
  if (!word) return std::min(usable_processors(), most_by_default);
  const std::size_t jobs = trace::to_integer(word->text).value_or(0);
  if (jobs == 0) {
    throw InputError(word->where, fmt::format("-j takes a number from 1 up, not '{}'", word->text));
  }
  return jobs;
}

Candidate checked(scenario::Scenario scenario) {
  Candidate candidate{std::move(scenario)};
  try {
    check(candidate.scenario);
  } catch (const InputError& error) {
    candidate.refusal = error;
  }
  return candidate;
}

/// Loads `design`. A mistake in its name is shown on the command line, where the others are.
Candidate load_candidate(scenario::ScenarioFile& file, scenario::LoadOptions options,
                         const Word& design) {
  options.design = design.text;
  try {
    return checked(file.load(options, settings_catalogue()));
  } catch (const InputError& error) {
    if (!error.where().file || error.where().file->name != design_option.name) throw;
    throw InputError(design.where, error.message());
  }
}

std::vector<Candidate> load_candidates(scenario::ScenarioFile& file,
                                       const scenario::LoadOptions& options,
                                       std::span<const Word> designs) {
  std::vector<Candidate> candidates;
  for (const Word& design : designs) {
    Candidate candidate = load_candidate(file, options, design);
    const std::string& name = candidate.scenario.design;
    for (const Candidate& earlier : candidates) {
      if (earlier.scenario.design != name) continue;
      throw InputError(
          design.where,
          fmt::format("two designs are called '{}'; leave one out, or give it another 'name'",
                      name));
    }
    candidates.push_back(std::move(candidate));
  }
  return candidates;
}

/// A contradiction that no design is to blame for is bad input, as it is for `run`.
void refuse_if_common(const Candidate& usual, std::span<const Candidate> candidates) {
  const auto is_refused_alike = [&](const Candidate& candidate) {
    return candidate.refusal && candidate.refusal->message() == usual.refusal->message();
  };
  if (usual.refusal && std::all_of(candidates.begin(), candidates.end(), is_refused_alike)) {
    throw InputError(*usual.refusal);
  }
}

ExitStatus compare_designs(const Arguments& arguments) {
  const std::vector<Word> designs = chosen_designs(arguments);
  const std::size_t at_once = jobs_at_once(arguments);
  const Outputs outputs(arguments);

  scenario::ScenarioFile file = open_workload(arguments);
  const scenario::LoadOptions options = load_options(arguments);
  const Candidate usual = checked(file.load(options, settings_catalogue()));
  const std::vector<Candidate> candidates = load_candidates(file, options, designs);
  refuse_if_common(usual, candidates);

  const bool functional = arguments.has(functional_option);
  const report::Comparison comparison{.name = usual.scenario.name,
                                      .platform = usual.scenario.platform.name,
                                      .default_design = usual.scenario.design,
                                      .functional = functional,
                                      .designs = race(candidates, functional, at_once)};
  // A damaged trace is bad input, and not each design's failure.
  if (std::any_of(comparison.designs.begin(), comparison.designs.end(),
                  [](const report::ComparedDesign& design) { return design.json.empty(); })) {
    scenario::verify_traces(usual.scenario);
  }
  outputs.write(
      report::format_comparison(comparison),
      {{json_option, [&](std::ostream& out) { report::write_comparison_json(out, comparison); }},
       {report_option, [&](std::ostream& out) { report::write_html(out, comparison); }}});
  return ExitStatus::done;
}

Command compare_command() {
  return {"compare",
          "Run a scenario under every design, and say why the winner wins",
          {scenario_operand},
          {designs_option, platform_option, set_option, json_option, report_option,
           functional_option, jobs_option},
          compare_designs,
          true};
}

const CommandRegistration compare_registration(Purpose::simulate, compare_command);

}  // namespace
}  // namespace uvasim::cli
