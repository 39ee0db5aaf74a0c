#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "sim/formats/scenario/presets.hpp"

// The pieces of JSON Schema (draft 7) that ours are made of. Like the loader, they take a missing
// value for an empty list or mapping, and text for an expression.
namespace uvasim::cli::schema {

using nlohmann::json;
using scenario::PresetKind;
using Names = std::vector<std::string>;
using Keys = std::map<std::string, json>;

/// The parts of a schema that have a name, so that they can be shared and can hold themselves.
class Definitions {
 public:
  /// A reference to the part, which is made the first time that it is asked for.
  json refer(const std::string& name, const std::function<json()>& make);
  const json& all() const { return parts_; }

 private:
  json parts_ = json::object();
};

json with(json schema, const std::string& keyword, json value);
json described(const std::string& description, json schema);
json any_of(const std::vector<json>& schemas);

/// Any single value.
json text();
json name();
/// The value of a `for`.
json instances();
json flag();
json real();
json whole(double min = 0);
/// A value that needs a unit.
json measure();
json duration();
json version();
json choice(const Names& names);
template <class Words>
json choice_among(const Words& words) {
  return choice(Names(words.begin(), words.end()));
}
/// The name of a preset of this kind, or a path.
json preset_or_file(PresetKind kind);

json list_of(json items);
json one_or_many(const json& item);
/// Has these keys and no others. Of `alternatives` it has exactly one.
json mapping(const Keys& keys, const Names& required = {}, const Names& alternatives = {});
json not_both(json schema, const Names& keys);
/// Its keys are the user's own names.
json named(json values);

}  // namespace uvasim::cli::schema
