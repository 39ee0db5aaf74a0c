#include "models/machine/simulation.hpp"
#include "sim/formats/scenario/platform.hpp"
#include "tools/uvasim/schema/parts.hpp"

namespace uvasim::cli::schema {
namespace {

/// Has `keys`, and the settings of its `type`; without one, those of any.
json typed_mapping(Keys keys, Definitions& definitions) {
  const Names types = names_of(settings_catalogue().nodes);
  keys["type"] = described("What kind of node this is", choice(types));
  keys["description"] = described("For people", text());
  const auto with_settings = [&](const std::string& owner) {
    Keys all = settings_of(owner, definitions);
    all.insert(keys.begin(), keys.end());
    return mapping(all);
  };
  const json has_type = R"({"type": "object", "required": ["type"]})"_json;
  json schema = with({}, "properties", keys);
  schema["allOf"].push_back(with(with({}, "if", has_type), "else", with_settings("node")));
  for (const std::string& type : types) {
    json is_of_type = has_type;
    is_of_type["properties"]["type"]["const"] = type;
    schema["allOf"].push_back(with(with({}, "if", is_of_type), "then", with_settings(type)));
  }
  return schema;
}

json link_entry(Definitions& definitions) {
  Keys keys = settings_of("link", definitions);
  keys["description"] = described("For people", text());
  keys["between"] =
      described("Two or more devices, or the CPU and one device",
                any_of({with(list_of(name()), "minItems", 2),
                        with(list_of(text()), "contains", R"({"pattern": "[*]"})"_json)}));
  keys["for"] = instances();
  return mapping(keys);
}

Keys heading_keys(PresetKind kind, Definitions& definitions) {
  return {
      {"version", version()},
      {"name", described("For reports; by default the file's", text())},
      {"description", described("For people", text())},
      {"extends", described("A preset or a file to start from", reference_to(kind, definitions))}};
}

}  // namespace

json part_file(Definitions& definitions) {
  Keys keys = heading_keys(PresetKind::part, definitions);
  keys.erase("name");
  return typed_mapping(keys, definitions);
}

json platform_file(Definitions& definitions) {
  const json part = described("A preset or a file with the settings of one chip",
                              reference_to(PresetKind::part, definitions));
  Keys keys = heading_keys(PresetKind::platform, definitions);
  keys["features"] = described("What the real hardware could do", list_of(text()));
  keys["evidence"] = described("The designs that were measured on it", list_of(text()));
  keys["nodes"] =
      described("The CPU, the root complex, the IOMMU, switches, devices and memories",
                named(typed_mapping({{"part", part}, {"for", instances()}}, definitions)));
  keys["links"] = described("Links beside the PCIe tree", named(link_entry(definitions)));
  keys["driver"] =
      described("The simulated OS and driver", mapping(settings_of("driver", definitions)));
  keys["sim"] = described("The simulator", mapping(settings_of("sim", definitions)));
  return mapping(keys);
}

json design_file(Definitions& definitions) {
  Keys keys = heading_keys(PresetKind::design, definitions);
  keys["needs"] = described("The features that it assumes of the hardware", list_of(text()));
  keys["set"] = set_mapping(definitions);
  return assignments(keys, definitions);
}

json set_mapping(Definitions& definitions) {
  return described("Settings by path; a '*' in a name matches any text",
                   definitions.refer("set", [&] { return assignments({}, definitions); }));
}

json reference_to(PresetKind kind, Definitions& definitions) {
  const std::string name(name_of(kind));
  const auto file = [&] { return kinds_of_file.at(name)(definitions); };
  return any_of({preset_or_file(kind), definitions.refer(name, file)});
}

}  // namespace uvasim::cli::schema
