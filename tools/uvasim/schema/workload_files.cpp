#include "sim/formats/scenario/lifetime.hpp"
#include "tools/uvasim/schema/parts.hpp"
#include "tools/uvasim/sweep/options.hpp"

namespace uvasim::cli::schema {
namespace {

/// Any fill but those that store addresses.
std::vector<json> number_fills() {
  return {described("0, 1, 2, ...", choice({"iota"})),
          described("A number, or a list over and over", one_or_many(real())),
          mapping({{"random", described("The seed of SplitMix64", real())},
                   {"min", described("The least value; 0 by default", real())},
                   {"max", described("The greatest value; for floats, 1 by default", real())}},
                  {"random"}),
          mapping({{"file", described("A .npy file, or raw bytes", text())}}, {"file"})};
}

json thread_entry(Definitions& definitions) {
  return mapping({{"for", instances()},
                  {"process", described("Threads of one process share an address space", text())},
                  {"background", described("Whether it stops when the others have ended", flag())},
                  {"steps", step_list(definitions)}},
                 {"steps"});
}

json latency_entry() {
  return mapping({{"from", described("The step whose start counts", text())},
                  {"to", described("The step whose end counts", text())}},
                 {"from", "to"});
}

}  // namespace

json any_fill() {
  std::vector<json> fills = number_fills();
  fills.push_back(mapping(
      {{"ring", described("The seed of one random cycle of nodes, linked by pointers", real())},
       {"stride", described("The bytes of a node; 8 by default", whole(8))}},
      {"ring"}));
  fills.push_back(mapping(
      {{"pointers", described("The buffer to point into", name())},
       {"index",
        described("A fill of the places to point at; iota by default", any_of(number_fills()))},
       {"stride", described("The bytes between places; by default, of an element", whole(1))}},
      {"pointers"}));
  return any_of(fills);
}

json scenario_file(Definitions& definitions) {
  const json module = with(with({}, "type", "string"), "pattern", "[.]([Pp][Tt][Xx]|[Cc][Uu])$");
  json buffer = mapping_of(scenario::buffer_keys(), definitions);
  buffer["properties"]["for"] = instances();
  const Keys keys{
      {"version", version()},
      {"name", described("For reports; by default the file's", text())},
      {"description", described("For people", text())},
      {"platform", described("The machine; h100-pcie5 by default",
                             reference_to(PresetKind::platform, definitions))},
      {"design", described("How the machine shares memory; uva by default",
                           reference_to(PresetKind::design, definitions))},
      {"set", set_mapping(definitions)},
      {"params", described("Named numbers; each may use those before it", named(real()))},
      {"modules",
       described(".ptx files, and .cu files to be compiled", any_of({module, list_of(module)}))},
      {"buffers", described("Allocated and filled before time zero", named(buffer))},
      {"steps", step_list(definitions)},
      {"threads", described("In place of steps: host threads side by side",
                            list_of(thread_entry(definitions)))},
      {"latencies",
       described("Pairs of named steps whose distance is measured", named(latency_entry()))}};
  return not_both(mapping(keys), {"steps", "threads"});
}

json plan_file(Definitions& definitions) {
  const json axes = definitions.refer("axes", [&] {
    const json values = any_of({one_or_many(text()), definitions.refer("axes", {})});
    return with(R"({"type": "object", "minProperties": 1})"_json, "additionalProperties", values);
  });
  Keys keys{{"version", version()},
            {"name", described("For reports; by default the file's", text())},
            {"workload", described("A scenario, a trace or a shipped workload", text())},
            {"program", described("A CUDA program and its arguments", one_or_many(text()))},
            {"set", set_mapping(definitions)},
            {"vary", described("Paths, each with a list or a range of values", axes)},
            {"pair", described("Axes that advance together, or several such lists",
                               list_of(one_or_many(text())))},
            {"exclude", described(exclude_option.help, one_or_many(axes))}};
  const std::vector<std::pair<Option, json>> flags{
      {platform_option, preset_or_file(PresetKind::platform)},
      {design_option, preset_or_file(PresetKind::design)},
      {functional_option, flag()},
      {lifetime_option, choice_among(scenario::lifetime_names)},
      {sample_option, whole(1)},
      {seed_option, whole()},
      {input_option, one_or_many(text())},
      {minimize_option, one_or_many(text())},
      {require_option, one_or_many(text())},
      {out_option, text()},
      {timeout_option, real()},
      {partition_option, text()},
      {time_option, text()},
      {memory_option, text()},
      {per_task_option, whole(1)},
      {sbatch_option, one_or_many(text())}};
  for (const auto& [option, values] : flags)
    keys[option.name.substr(2)] = described(option.help, values);
  return not_both(mapping(keys, {"vary"}), {"workload", "program"});
}

}  // namespace uvasim::cli::schema
