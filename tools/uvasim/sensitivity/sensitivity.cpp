#include <algorithm>

#include "sim/formats/scenario/traces.hpp"
#include "tools/analysis/report/ranking.hpp"
#include "tools/uvasim/contest.hpp"
#include "tools/uvasim/outputs.hpp"
#include "tools/uvasim/sensitivity/findings.hpp"
#include "tools/uvasim/sensitivity/reliefs.hpp"

namespace uvasim::cli {
namespace {

const Option rivals_option{"--designs", "A,B,...",
                           "Also find the values on which the winner among these rests",
                           PathUse::read, designs_option.suggest};

/// Runs of one workload under some designs, with one setting changed at a time.
class Experiment {
 public:
  explicit Experiment(const Arguments& arguments)
      : file_(open_workload(arguments)),
        options_(load_options(arguments)),
        at_once_(jobs_at_once(arguments)),
        threads_(threads_for(arguments, at_once_)) {
    const std::optional<Word> metric = arguments.last(metric_option);
    if (metric && metric->text == report::one_shot_metric)
      options_.lifetime = scenario::Lifetime::one_shot;
    std::vector<Candidate> candidates;
    if (const std::optional<Word> list = arguments.last(rivals_option)) {
      if (options_.design) list->fail("give --design or --designs, not both");
      for (const Word& design : split_at_commas(*list)) {
        candidates.push_back(load_candidate(file_, options_, design));
        designs_.emplace_back(design.text);
      }
    } else {
      candidates.push_back(checked(file_.load(options_, settings_catalogue())));
      designs_.push_back(options_.design);
    }
    measure(candidates, metric);
  }

  Sensitivity run() {
    for (const Relief& relief : reliefs_) {
      for (const std::vector<std::string>& values : relief.trials) add_trial(relief, values, true);
      if (findings_.has_rivals && relief.basis == "assumed")
        add_trial(relief, relief.burdens, false);
    }
    const std::vector<report::ComparedDesign> runs = race(candidates_, false, at_once_, threads_);
    for (std::size_t trial = 0; trial < trials_.size(); ++trial)
      judge(trials_[trial].first, trials_[trial].second,
            std::span(runs).subspan(trial * designs_.size(), designs_.size()));
    std::ranges::stable_sort(findings_.settings, std::greater<>(), &Sensitivity::Trial::gain);
    return findings_;
  }

 private:
  void measure(std::vector<Candidate>& candidates, const std::optional<Word>& metric) {
    for (Candidate& candidate : candidates) {
      if (candidate.refusal) throw InputError(*candidate.refusal);
      ask_what_is_felt(candidate.scenario);
    }
    const scenario::Scenario& first = candidates.front().scenario;
    const report::Comparison usual{.designs = race(candidates, false, at_once_, threads_)};
    if (metric) refuse_unknown_metric(*metric, usual);
    findings_ = {.name = first.name,
                 .metric = metric ? metric->text : usual_metric(first, usual),
                 .has_rivals = designs_.size() > 1};
    const std::vector<report::Standing> ranked = report::rank(usual.designs, findings_.metric);
    if (ranked.empty()) {
      scenario::verify_traces(first);
      const report::ComparedDesign& run = usual.designs.front();
      throw InputError({}, "there is no {} to improve: {}", findings_.metric,
                       run.problem.empty() ? run.verdict : run.problem);
    }
    findings_.design = ranked.front().design->name;
    findings_.figure = ranked.front().figure;
    UnfeltByAll unfelt;
    for (const report::Standing& each : ranked) unfelt.add(each.design->unfelt);
    reliefs_ = reliefs_for(first, unfelt.settings());
  }

  void add_trial(const Relief& relief, const std::vector<std::string>& values, bool relieves) {
    for (const std::string& value : values) {
      const std::size_t before = candidates_.size();
      try {
        scenario::LoadOptions options = options_;
        options.settings.push_back(relief.path + "=" + value);
        for (const std::optional<std::string>& design : designs_) {
          options.design = design;
          candidates_.push_back({file_.load(options, settings_catalogue())});
          check(candidates_.back().scenario);
        }
        trials_.emplace_back(Sensitivity::Trial{relief.path, relief.value, value, relief.basis},
                             relieves);
        return;
      } catch (const InputError&) {
        candidates_.resize(before);
      }
    }
  }

  void judge(Sensitivity::Trial trial, bool relieves,
             std::span<const report::ComparedDesign> runs) {
    const std::vector<report::Standing> ranked = report::rank(runs, findings_.metric);
    const auto own = std::ranges::find_if(ranked, [&](const report::Standing& each) {
      return each.design->name == findings_.design;
    });
    if (own == ranked.end()) return;
    constexpr double least_figure = 1e-3;  // for a count that falls to nothing
    trial.gain = std::max(findings_.figure, least_figure) / std::max(own->figure, least_figure);
    if (!report::is_level(own->figure, ranked.front().figure)) {
      trial.winner = ranked.front().design->name;
      findings_.upsets.push_back(trial);
    }
    std::vector<Sensitivity::Trial>& settings = findings_.settings;
    if (!relieves) return;
    if (settings.empty() || settings.back().path != trial.path) {
      settings.push_back(trial);
    } else if (trial.gain > settings.back().gain) {
      settings.back() = trial;
    }
  }

  scenario::ScenarioFile file_;
  scenario::LoadOptions options_;
  std::size_t at_once_;
  unsigned threads_;
  std::vector<std::optional<std::string>> designs_;
  std::vector<Relief> reliefs_;
  std::vector<std::pair<Sensitivity::Trial, bool>> trials_;  // and whether each is a relief
  std::vector<Candidate> candidates_;                        // for each trial, one for each design
  Sensitivity findings_;
};

ExitStatus find_sensitivity(const Arguments& arguments) {
  const Outputs outputs(arguments);
  const Sensitivity findings = Experiment(arguments).run();
  outputs.write(page_of(findings), [&](std::ostream& out) { write_json(out, findings); });
  return ExitStatus::done;
}

const CommandRegistration sensitivity_registration(
    Purpose::simulate, {"sensitivity",
                        "Relieve each setting in turn, and say what is worth buying",
                        {scenario_operand},
                        {platform_option, design_option, rivals_option, set_option, metric_option,
                         lifetime_option, json_option, report_option, jobs_option, threads_option},
                        find_sensitivity,
                        true});

}  // namespace
}  // namespace uvasim::cli
