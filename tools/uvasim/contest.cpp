#include "tools/uvasim/contest.hpp"

#include "sim/host/process.hpp"
#include "tools/analysis/report/ranking.hpp"

namespace uvasim::cli {

std::size_t jobs_at_once(const Arguments& arguments) {
  constexpr std::size_t most_by_default = 4;  // each has a whole machine's buffers in memory
  const std::optional<Word> word = arguments.last(jobs_option);
  if (!word) return std::min(usable_processors(), most_by_default);
  const std::size_t jobs = to_number(word->text).value_or(0);
  if (jobs == 0) word->fail("-j takes a number from 1 up, not '{}'", word->text);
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

Candidate load_candidate(scenario::ScenarioFile& file, scenario::LoadOptions options,
                         const Word& design) {
  options.design = design.text;
  try {
    return checked(file.load(options, settings_catalogue()));
  } catch (const InputError& error) {
    if (!error.where().file || error.where().file->name != design_option.name) throw;
    design.fail(error.message());
  }
}

void refuse_unknown_metric(const Word& metric, const report::Comparison& comparison) {
  std::vector<std::string> names{report::time_metric, report::one_shot_metric};
  const std::size_t times = names.size();
  for (const report::ComparedDesign& design : comparison.designs) {
    for (const auto& entry : design.stats) names.push_back(entry.first);
  }
  if (names.size() == times || is_among(metric.text, names)) return;
  metric.fail("this machine has no statistic '{}'{}", metric.text,
              did_you_mean(metric.text, names));
}

std::string usual_metric(const scenario::Scenario& usual, const report::Comparison& comparison) {
  const std::string latency = usual.latencies.empty() ? "repetition" : usual.latencies.front().name;
  for (const std::string& metric : {"latency." + latency + ".p50_ns", report::measured_metric}) {
    if (!comparison.functional && !report::rank(comparison.designs, metric).empty()) return metric;
  }
  return report::time_metric;
}

}  // namespace uvasim::cli
