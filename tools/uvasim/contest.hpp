#pragma once

// What the commands share that race many runs of one workload.

#include "tools/uvasim/common.hpp"
#include "tools/uvasim/race.hpp"

namespace uvasim::cli {

inline const Option designs_option{"--designs", "A,B,...",
                                   "Presets or files; otherwise every preset", PathUse::read,
                                   suggest_presets<scenario::PresetKind::design>};
inline const Option jobs_option{"-j", "N",
                                "Simulate N at once; otherwise one a processor, up to 4"};
inline const Option metric_option{
    "--metric", "NAME",
    "Judge by time_ns, one_shot_ns or a statistic; otherwise by what the scenario measures",
    PathUse::none, [](const Arguments& /*earlier*/, const std::string& /*typed*/) {
      return Suggestions{{report::time_metric}, {report::one_shot_metric}};
    }};

std::size_t jobs_at_once(const Arguments& arguments);

Candidate checked(scenario::Scenario scenario);
/// Loads `design`. A mistake in its name is shown on the command line, where the others are.
Candidate load_candidate(scenario::ScenarioFile& file, scenario::LoadOptions options,
                         const Word& design);

/// Which statistics there are is not known before the runs.
void refuse_unknown_metric(const Word& metric, const report::Comparison& comparison);
/// What the scenario is about: the first of these that was measured.
std::string usual_metric(const scenario::Scenario& usual, const report::Comparison& comparison);

}  // namespace uvasim::cli
