#pragma once

#include <chrono>
#include <string_view>

#include "models/machine/simulation.hpp"
#include "tools/uvasim/command.hpp"
#include "tools/uvasim/suggestions.hpp"

namespace uvasim::cli {

inline const Operand scenario_operand{"SCENARIO",
                                      "a YAML file, a trace, or a workload from 'uvasim list'",
                                      true, PathUse::read, suggest_workloads};

inline const Option platform_option{"--platform", "NAME|FILE", "The machine to simulate",
                                    PathUse::read, suggest_presets<scenario::PresetKind::platform>};
inline const Option design_option{"--design", "NAME|FILE", "How its devices share memory",
                                  PathUse::read, suggest_presets<scenario::PresetKind::design>};
inline const Option set_option{"--set", "PATH=VALUE",
                               "Change a setting or a param; may be repeated", PathUse::none,
                               suggest_assignments};
inline const Option load_option{"--load", "BUFFER=FILE",
                                "Fill a buffer from a .npy or raw file; may be repeated"};
inline const Option json_option{"--json", "FILE", "Write JSON; '-' is standard output",
                                PathUse::written_or_dash};
inline const Option report_option{"--report", "FILE", "Write an HTML page that works offline",
                                  PathUse::written};
inline const Option functional_option{"--functional", "", "Compute results only, without time"};
inline const Option threads_option{
    "--threads", "N", "Host threads for one simulation; otherwise the free processors"};
inline const Option lifetime_option{
    "--lifetime", "steady|one-shot",
    "Declared buffers are in place; or are also allocated, written, read and freed", PathUse::none,
    [](const Arguments& /*earlier*/, const std::string& /*typed*/) {
      return Suggestions{{"steady"}, {"one-shot"}};
    }};

/// For each of so many simulations that run at once.
unsigned threads_for(const Arguments& arguments, std::size_t at_once = 1);
scenario::LoadOptions load_options(const Arguments& arguments);

/// The program after "--", or else the first operand.
scenario::ScenarioFile open_workload(const Arguments& arguments);

/// Loads that, with the options applied.
scenario::Scenario load(const Arguments& arguments);

/// The result as --json has it, for a process whose work began at `start`.
std::string simulate_to_json(const scenario::Scenario& scenario, const RunOptions& options,
                             std::chrono::steady_clock::time_point start);

/// Writes to standard output. Throws an InputError if the disk is full.
void print(std::string_view text);

}  // namespace uvasim::cli
