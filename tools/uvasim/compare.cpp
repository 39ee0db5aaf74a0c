
#include <algorithm>
#include <array>

#include "models/machine/simulation.hpp"
#include "sim/formats/scenario/lifetime.hpp"
#include "sim/formats/scenario/presets.hpp"
#include "sim/formats/scenario/traces.hpp"
#include "sim/formats/trace/input/text.hpp"
#include "sim/host/thread_team.hpp"
#include "tools/analysis/report/comparison.hpp"
#include "tools/analysis/report/html/page.hpp"
#include "tools/analysis/report/ranking.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/contest.hpp"
#include "tools/uvasim/forked_job.hpp"
#include "tools/uvasim/outputs.hpp"
#include "tools/uvasim/race.hpp"

namespace uvasim::cli {
namespace {

/// From copying by hand to sharing everything, and then any others.
std::vector<Word> every_design() {
  constexpr std::array<std::string_view, 8> order{
      "separate", "uva", "uva-pinned", "zero-copy", "managed", "managed-prefetch", "hmm", "svm"};
  std::vector<Word> designs;
  for (const scenario::Preset& preset : scenario::presets(scenario::PresetKind::design)) {
    designs.push_back({preset.name});
  }
  const auto place = [&](const Word& design) { return std::ranges::find(order, design.text); };
  std::ranges::stable_sort(designs, {}, place);
  return designs;
}

std::vector<Word> chosen_designs(const Arguments& arguments) {
  const std::optional<Word> list = arguments.last(designs_option);
  if (!list) return every_design();
  std::vector<Word> designs = split_at_commas(*list);
  for (const Word& design : designs) {
    if (design.text.empty()) design.fail("expected a design's name or file here");
  }
  return designs;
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
      design.fail("two designs are called '{}'; leave one out, or give it another 'name'", name);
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
  if (usual.refusal && std::ranges::all_of(candidates, is_refused_alike)) {
    throw InputError(*usual.refusal);
  }
}

report::Lifetimes lifetimes_for(const scenario::Scenario& usual, const Arguments& arguments) {
  if (usual.lifetime == scenario::Lifetime::one_shot) return report::Lifetimes::one_shot;
  if (!has_ready_buffers(usual) || arguments.has(functional_option))
    return report::Lifetimes::alike;
  return arguments.has(lifetime_option) ? report::Lifetimes::steady : report::Lifetimes::both;
}

void refuse_idle_metric(const Word& metric, const report::Comparison& comparison) {
  if (comparison.functional && report::is_time(metric.text)) {
    metric.fail("a functional run takes no time, so this cannot rank designs");
  }
  if (metric.text == report::one_shot_metric && comparison.lifetimes == report::Lifetimes::steady) {
    metric.fail("--lifetime steady leaves no one-shot time to rank by");
  }
}

/// Whether the first touches of what it stages can be a hundredth of its time, at a slow 1 GB/s.
bool stages_much(const report::ComparedDesign& run) {
  return 100 * static_cast<double>(run.driver_bytes.of("staged")) > to_nanoseconds(run.time);
}

/// Whether pages of no size could bring the run ahead of the winner, by a metric that is a time.
bool is_far_behind(const report::Standing& own, const report::Standing& winner) {
  constexpr double out_of_reach = 100;  // times the winner's, which no size of pages makes up for
  constexpr double margin = 4;  // for requests for translations, and for what moves unnoticed
  if (own.figure > out_of_reach * winner.figure) return true;
  const report::ComparedDesign& run = *own.design;
  if (own.figure != to_nanoseconds(run.time)) return false;
  // What is used in place crosses its link in pages of any size.
  if (run.family == report::Family::in_place && run.driver_bytes.of("migrated") == 0)
    return to_nanoseconds(run.link_time) > margin * winner.figure;
  // Migrating ends in the memory that copying does, so only the winner's other time can be saved.
  const report::ComparedDesign& best = *winner.design;
  const auto kernels = std::ranges::find(best.breakdown, Activity::kernel, &TimeShare::activity);
  return run.family == report::Family::migrating && best.family == report::Family::copying &&
         kernels != best.breakdown.end() &&
         to_nanoseconds(run.link_time) > margin * to_nanoseconds(best.time - kernels->time);
}

/// Pinned memory has pages of its own size, so that of malloc's can decide between designs. `runs`
/// are those of `designs` with these options.
std::vector<Candidate> with_other_pages(std::span<const report::ComparedDesign> runs,
                                        scenario::ScenarioFile& file,
                                        const scenario::LoadOptions& options,
                                        std::span<const Word> designs, const std::string& metric) {
  std::vector<Candidate> candidates;
  if (std::ranges::count_if(runs, &report::ComparedDesign::is_ok) < 2) return candidates;
  const std::vector<report::Standing> ranked = report::rank(runs, metric);
  const auto is_hopeless = [&](const report::ComparedDesign& run) {
    const auto own = std::ranges::find(ranked, &run, &report::Standing::design);
    return report::is_time(metric) && own != ranked.end() && is_far_behind(*own, ranked.front());
  };
  for (std::size_t row = 0; row < runs.size(); ++row) {
    const report::ComparedDesign& run = runs[row];
    const bool touches_first = options.lifetime == scenario::Lifetime::one_shot && stages_much(run);
    if (!run.is_ok() || !(run.shares_pageable || touches_first) || is_hopeless(run)) continue;
    scenario::LoadOptions other = options;
    other.settings.push_back(run.other_pages);
    candidates.push_back(load_candidate(file, other, designs[row]));
  }
  return candidates;
}

ExitStatus compare_designs(const Arguments& arguments) {
  const std::vector<Word> designs = chosen_designs(arguments);
  const std::size_t at_once = jobs_at_once(arguments);
  const unsigned threads = threads_for(arguments, std::min(at_once, designs.size()));
  const Outputs outputs(arguments);

  scenario::ScenarioFile file = open_workload(arguments);
  const scenario::LoadOptions options = load_options(arguments);
  const Candidate usual = checked(file.load(options, settings_catalogue()));
  std::vector<Candidate> candidates = load_candidates(file, options, designs);
  refuse_if_common(usual, candidates);

  report::Comparison comparison{.name = usual.scenario.name,
                                .platform = usual.scenario.platform.name,
                                .default_design = usual.scenario.design,
                                .functional = arguments.has(functional_option),
                                .lifetimes = lifetimes_for(usual.scenario, arguments)};
  const std::optional<Word> metric = arguments.last(metric_option);
  if (metric) refuse_idle_metric(*metric, comparison);
  scenario::LoadOptions once = options;
  once.lifetime = scenario::Lifetime::one_shot;
  if (comparison.lifetimes == report::Lifetimes::both) {
    for (Candidate& candidate : load_candidates(file, once, designs))
      candidates.push_back(std::move(candidate));
  }

  for (report::ComparedDesign& row : race(candidates, comparison.functional, at_once, threads)) {
    const bool is_second = comparison.designs.size() == designs.size();
    (is_second ? comparison.one_shots : comparison.designs).push_back(std::move(row));
  }
  if (metric) refuse_unknown_metric(*metric, comparison);
  comparison.metric = metric ? metric->text : usual_metric(usual.scenario, comparison);
  if (!comparison.functional) {
    candidates =
        with_other_pages(comparison.one_shots, file, once, designs, report::one_shot_metric);
    const std::size_t one_shots = candidates.size();
    std::ranges::move(
        with_other_pages(comparison.designs, file, options, designs, comparison.metric),
        std::back_inserter(candidates));
    for (report::ComparedDesign& row : race(candidates, false, at_once, threads)) {
      const bool is_one_shot = comparison.one_shots_with_other_pages.size() < one_shots;
      (is_one_shot ? comparison.one_shots_with_other_pages : comparison.designs_with_other_pages)
          .push_back(std::move(row));
    }
  }
  // A damaged trace is bad input, and not each design's failure.
  if (std::ranges::any_of(comparison.designs, [](const report::ComparedDesign& design) {
        return design.json.empty();
      })) {
    scenario::verify_traces(usual.scenario);
  }
  outputs.write(
      report::format_comparison(comparison),
      {{json_option, [&](std::ostream& out) { report::write_comparison_json(out, comparison); }},
       {report_option, [&](std::ostream& out) { report::write_html(out, comparison); }}});
  return ExitStatus::done;
}

const CommandRegistration compare_registration(
    Purpose::simulate,
    {"compare",
     "Run a scenario under every design, and say why the winner wins",
     {scenario_operand},
     {designs_option, platform_option, set_option, load_option, json_option, report_option,
      functional_option, lifetime_option, metric_option, jobs_option, threads_option},
     compare_designs,
     true});

}  // namespace
}  // namespace uvasim::cli
