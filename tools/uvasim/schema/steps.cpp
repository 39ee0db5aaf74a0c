#include "sim/formats/scenario/workload/actions.hpp"
#include "tools/uvasim/schema/parts.hpp"

namespace uvasim::cli::schema {
namespace {

using scenario::Key;
using scenario::Takes;

json values_of(const Key& key, Definitions& definitions) {
  json field = R"({"type": "object", "minProperties": 1, "maxProperties": 1})"_json;
  field["propertyNames"] = choice_among(scenario::element_type_names);
  field["additionalProperties"] = one_or_many(text());
  switch (key.takes) {
    case Takes::text: break;
    case Takes::name: return name();
    case Takes::names: return one_or_many(name());
    case Takes::pointer: return with({}, "type", Names{"string", "boolean"});
    case Takes::pointers: return one_or_many(with({}, "type", Names{"string", "boolean"}));
    case Takes::real: return real();
    case Takes::flag: return flag();
    case Takes::whole: return whole(key.least);
    case Takes::tolerance: return with(real(), "minimum", 0);
    case Takes::reals: return one_or_many(real());
    case Takes::duration: return duration();
    case Takes::measure: return measure();
    case Takes::choice: return choice_among(key.choices);
    case Takes::dimensions: return with(with(one_or_many(whole()), "minItems", 1), "maxItems", 3);
    case Takes::arguments:
      return list_of(
          any_of({text(), list_of(field), mapping_of(scenario::tensor_keys(), definitions)}));
    case Takes::memory:
      return any_of({choice({"pageable", "pinned", "managed", "mirrored"}), name()});
    case Takes::fill: return definitions.refer("fill", any_fill);
    case Takes::steps: return step_list(definitions);
  }
  return text();
}

json any_step(Definitions& definitions) {
  Keys steps;
  Names bare;
  for (const scenario::Operation& operation : scenario::operations()) {
    json& step = steps[std::string(operation.name)] =
        described(std::string(operation.meaning), mapping_of(operation.keys, definitions));
    if (operation.read == nullptr) step["properties"].erase("fault");
    if (step["type"].size() > 1) bare.emplace_back(operation.name);  // it may be empty
  }
  json with_keys = mapping(steps);
  with_keys.update(R"({"type": "object", "minProperties": 1, "maxProperties": 1})"_json);
  return any_of({with_keys, choice(bare)});
}

}  // namespace

json mapping_of(const scenario::Keys& declared, Definitions& definitions) {
  Keys keys;
  std::map<Key::Need, Names> names;
  for (const Key& key : declared) {
    const char* form = key.takes == Takes::pointer ? ": a buffer's name, perhaps plus bytes" : "";
    keys[names[key.need].emplace_back(key.name)] =
        described(std::string(key.meaning) + form, values_of(key, definitions));
  }
  json schema = mapping(keys, names[Key::Need::required], names[Key::Need::alternative]);
  if (!keys.contains("fill")) return schema;
  // A buffer has a `count`, a `size`, or a file to take its length from.
  schema["anyOf"] = R"([{"required": ["count"]}, {"required": ["size"]}, {"required": ["fill"],
      "properties": {"fill": {"type": "object", "required": ["file"]}}}])"_json;
  return not_both(with(schema, "type", "object"), {"count", "size"});
}

json step_list(Definitions& definitions) {
  return described("What the host issues, in order",
                   list_of(definitions.refer("step", [&] { return any_step(definitions); })));
}

}  // namespace uvasim::cli::schema
