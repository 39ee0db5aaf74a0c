#include "tools/analysis/inspect/views/launches.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "sim/formats/scenario/input/yaml.hpp"
#include "sim/formats/trace/input/text.hpp"
#include "sim/ptx/inspect/plain_names.hpp"
#include "sim/ptx/module.hpp"

namespace uvasim::inspect {
namespace {

/// Stops once `visit(step, launch)` returns true.
template <class Visit>
void for_each_launch(const scenario::Scenario& scenario, Visit visit) {
  constexpr std::uint64_t most_steps = 1'000'000;  // a background thread may have no end
  for (const scenario::Thread& thread : scenario.threads) {
    scenario::StepCursor cursor(thread.steps);
    for (std::uint64_t steps = 0; steps < most_steps; ++steps) {
      const scenario::Step* step = cursor.next();
      if (step == nullptr) break;
      const auto* launch = std::get_if<scenario::Launch>(&step->action);
      if (launch != nullptr && visit(*step, *launch)) return;
    }
  }
}

}  // namespace

std::optional<FoundLaunch> find_launch(const scenario::Scenario& scenario,
                                       const std::string& word) {
  const std::optional<std::uint64_t> number = to_number(word);
  std::map<const ptx::Kernel*, std::uint64_t> by_kernel;
  std::uint64_t count = 0;
  std::optional<FoundLaunch> found;
  for_each_launch(scenario, [&](const scenario::Step& step, const scenario::Launch& launch) {
    const std::uint64_t earlier = by_kernel[launch.kernel]++;
    if (number
            ? ++count == *number
            : step.name == word || (earlier == 0 && ptx::is_name_of(word, launch.kernel->name))) {
      found = {launch, step.name, earlier};
    }
    return found.has_value();
  });
  return found;
}

void refuse_launch(const scenario::Scenario& scenario, const std::string& word,
                   const SourceLocation& where) {
  std::set<std::string> names;
  std::uint64_t count = 0;
  for_each_launch(scenario, [&](const scenario::Step& step, const scenario::Launch& launch) {
    names.insert({step.name, ptx::plain_name(launch.kernel->name)});
    ++count;
    return false;
  });
  names.erase("");
  if (count == 0) throw InputError(where, "the scenario launches no kernel");
  if (to_number(word)) {
    throw InputError(where, "the launches are numbered from 1 to {}", count);
  }
  const std::vector<std::string> known(names.begin(), names.end());
  throw InputError(where, "unknown launch '{}'{}", word, scenario::suggest_one_of(word, known));
}

const ptx::Kernel& find_kernel(const std::vector<std::shared_ptr<const ptx::Module>>& modules,
                               const std::optional<std::string>& name,
                               const SourceLocation& where) {
  std::vector<const ptx::Kernel*> matches;
  std::vector<std::string> known;
  std::vector<std::string> meanings;
  for (const auto& module : modules) {
    for (const ptx::Kernel& kernel : module->kernels()) {
      if (kernel.name == name) return kernel;
      known.push_back(ptx::plain_name(kernel.name));
      if (name && !ptx::is_name_of(*name, kernel.name)) continue;
      matches.push_back(&kernel);
      meanings.push_back(known.back() == name ? kernel.name : known.back());
    }
  }
  if (matches.size() == 1) return *matches.front();
  if (known.empty()) throw InputError(where, "there is no kernel here");
  if (matches.empty()) {
    throw InputError(where, "unknown kernel '{}'{}", *name, scenario::suggest_one_of(*name, known));
  }
  throw InputError(where, "choose one with --kernel: {}", fmt::join(meanings, ", "));
}

}  // namespace uvasim::inspect
