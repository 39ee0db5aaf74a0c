#include "tools/uvasim/common.hpp"

#include <sstream>

#include "sim/formats/scenario/lifetime.hpp"
#include "sim/host/output_file.hpp"
#include "sim/host/thread_team.hpp"
#include "tools/analysis/report/host_use.hpp"
#include "tools/analysis/report/json.hpp"

namespace uvasim::cli {

unsigned threads_for(const Arguments& arguments, std::size_t at_once) {
  constexpr std::size_t most_by_default = 16;  // more would only wait for each other
  constexpr std::size_t most = 256;
  const std::optional<Word> word = arguments.last(threads_option);
  if (!word)
    return static_cast<unsigned>(
        std::clamp<std::size_t>(usable_processors() / at_once, 1, most_by_default));
  const std::size_t threads = to_number(word->text).value_or(0);
  if (threads == 0 || threads > most)
    word->fail("--threads takes a number from 1 to {}, not '{}'", most, word->text);
  return static_cast<unsigned>(threads);
}

scenario::LoadOptions load_options(const Arguments& arguments) {
  scenario::LoadOptions options;
  if (const auto platform = arguments.last(platform_option)) options.platform = platform->text;
  if (const auto design = arguments.last(design_option)) options.design = design->text;
  for (const Word& setting : arguments.all(set_option)) options.settings.push_back(setting.text);
  for (const Word& fill : arguments.all(load_option)) options.fills.push_back(fill.text);
  if (const auto lifetime = arguments.last(lifetime_option))
    options.lifetime = scenario::read_lifetime(lifetime->text, lifetime->where);
  return options;
}

scenario::ScenarioFile open_workload(const Arguments& arguments) {
  if (arguments.program.empty()) return scenario::ScenarioFile(arguments.operands.front().text);
  scenario::Program program{.where = arguments.program.front().where};
  for (const Word& word : arguments.program) program.command.push_back(word.text);
  return scenario::ScenarioFile(std::move(program));
}

scenario::Scenario load(const Arguments& arguments) {
  return open_workload(arguments).load(load_options(arguments), settings_catalogue());
}

std::string simulate_to_json(const scenario::Scenario& scenario, const RunOptions& options,
                             std::chrono::steady_clock::time_point start) {
  Result result = simulate(scenario, options);
  result.host = report::host_use_since(start);
  std::ostringstream out;
  report::write_json(out, result);
  return std::move(out).str();
}

void print(std::string_view text) {
  OutputFile("-", {}).write([&](std::ostream& out) { out << text; });
}

}  // namespace uvasim::cli
