#include <map>

#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/step_list.hpp"

namespace uvasim::scenario {
namespace {

/// Whether any step of each name is a `dma`.
using StepNames = std::map<std::string, bool>;

void collect_step_names(const std::vector<WrittenStep>& steps, StepNames& names) {
  for (const WrittenStep& step : steps) {
    collect_step_names(step.body, names);
    const Yaml* name = step.keys->find("name");
    if (step.operation != nullptr && name != nullptr)
      names[name->text()] |= step.op->text() == "dma";
  }
}

const std::string& read_step_name(const Yaml& name, const StepNames& names) {
  if (!names.contains(name.text())) {
    name.fail("no step is named '{}'{}", name.text(), suggest_one_of(name.text(), names_in(names)));
  }
  return name.text();
}

}  // namespace

std::vector<LatencyProbe> read_latencies(const Yaml& mapping, const std::vector<Thread>& threads) {
  StepNames names;
  for (const Thread& thread : threads) collect_step_names(thread.steps->steps, names);

  std::vector<LatencyProbe> probes;
  for (const Yaml::Entry& entry : mapping.entries()) {
    const std::string& name = read_name(*entry.key, "latency");
    if (const auto step = names.find(name); step != names.end() && step->second) {
      entry.key->fail("the dma step '{}' has latencies of this name already", name);
    }
    entry.value->allow_keys("latency", {"from", "to"});
    probes.push_back({name, read_step_name(entry.value->require("from"), names),
                      read_step_name(entry.value->require("to"), names)});
  }
  return probes;
}

}  // namespace uvasim::scenario
