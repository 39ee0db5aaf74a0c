#include <map>

#include "sim/formats/scenario/input/names.hpp"
#include "sim/formats/scenario/input/values.hpp"
#include "sim/formats/scenario/workload/step_list.hpp"

namespace uvasim::scenario {
namespace {

using NamedSteps = decltype(StepNames::steps);

const std::string& read_step_name(const Yaml& name, const NamedSteps& names) {
  if (!names.contains(name.text())) {
    name.fail("no step is named '{}'{}", name.text(), suggest_one_of(name.text(), names_in(names)));
  }
  return name.text();
}

}  // namespace

std::vector<LatencyProbe> read_latencies(const Yaml& mapping, const StepContext& context) {
  NamedSteps names;
  for (const StepNames& own : context.names) {
    for (const auto& [name, is_dma] : own.steps) names[name] |= is_dma;
  }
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
