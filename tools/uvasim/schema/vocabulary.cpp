#include "tools/uvasim/schema/vocabulary.hpp"

namespace uvasim::cli::schema {
namespace {

json of_types(const Names& types) { return with({}, "type", types); }

}  // namespace

json Definitions::refer(const std::string& name, const std::function<json()>& make) {
  if (parts_.emplace(name, nullptr).second) {
    json part = make();
    parts_[name] = std::move(part);
  }
  return with({}, "$ref", "#/definitions/" + name);
}

json with(json schema, const std::string& keyword, json value) {
  schema[keyword] = std::move(value);
  return schema;
}

json described(const std::string& description, json schema) {
  return with(std::move(schema), "description", description);
}

json any_of(const std::vector<json>& schemas) { return with({}, "anyOf", schemas); }

json text() { return of_types({"string", "number", "boolean"}); }

// YAML takes some names, such as "on", for truth values.
json name() {
  return with(of_types({"string", "boolean"}), "pattern", "^[A-Za-z_$][A-Za-z0-9_$]*$|[$][(]");
}

json flag() {
  return R"({"type": ["boolean", "string", "integer"], "minimum": 0, "maximum": 1, "pattern":
    "^([Tt][Rr][Uu][Ee]|[Ff][Aa][Ll][Ss][Ee]|[Yy][Ee][Ss]|[Nn][Oo]|[Oo][Nn]|[Oo][Ff][Ff]|0|1)$"})"_json;
}

json real() { return of_types({"number", "string"}); }

json whole(double min) { return with(of_types({"integer", "string"}), "minimum", min); }

json measure() { return of_types({"string"}); }

json duration() { return any_of({measure(), with({}, "const", 0)}); }

json version() { return described("Of this file's format", R"({"enum": [1, "1"]})"_json); }

json choice(const Names& names) { return with({}, "enum", names); }

json preset_or_file(PresetKind kind) {
  Names names;
  Names descriptions;
  for (const scenario::Preset& preset : scenario::presets(kind)) {
    names.push_back(preset.name);
    descriptions.push_back(preset.description);
  }
  return any_of({with(choice(names), "enumDescriptions", descriptions),
                 with(of_types({"string"}), "pattern", "[./]")});
}

json list_of(json items) { return with(of_types({"array", "null"}), "items", std::move(items)); }

json one_or_many(const json& item) {
  return any_of({item, with(of_types({"array"}), "items", item)});
}

json mapping(const Keys& keys, const Names& required, const Names& alternatives) {
  const bool may_be_empty = required.empty() && alternatives.empty();
  json schema = may_be_empty ? of_types({"object", "null"}) : of_types({"object"});
  schema["properties"] = keys;
  schema["additionalProperties"] = false;
  if (!required.empty()) schema["required"] = required;
  for (const std::string& key : alternatives) {
    schema["oneOf"].push_back(with({}, "required", Names{key}));
  }
  return schema;
}

json not_both(json schema, const Names& keys) {
  return with(std::move(schema), "not", with(with({}, "type", "object"), "required", keys));
}

json instances() {
  return described("One of it for each value of these indices, which count from 0", named(whole()));
}

json named(json values) {
  return with(with(of_types({"object", "null"}), "propertyNames", name()), "additionalProperties",
              std::move(values));
}

}  // namespace uvasim::cli::schema
