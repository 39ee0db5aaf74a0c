#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "models/machine/simulation.hpp"
#include "sim/formats/scenario/machine/topology.hpp"
#include "tools/uvasim/describe.hpp"
#include "tools/uvasim/schema/parts.hpp"

namespace uvasim::cli::schema {
namespace {

json values_of(const SettingInfo& setting) {
  const Range& range = setting.range;
  switch (setting.kind) {
    case SettingKind::flag: return flag();
    case SettingKind::count:
    case SettingKind::size: return with(whole(range.min), "maximum", range.max);
    case SettingKind::real: return with(with(real(), "minimum", range.min), "maximum", range.max);
    case SettingKind::time:
    case SettingKind::latency: return duration();
    case SettingKind::frequency:
    case SettingKind::bandwidth: return measure();
    case SettingKind::choice: break;
  }
  return choice(setting.choices);
}

Keys leaves_in(const SettingsSchema& settings) {
  Keys leaves;
  for (const SettingInfo& setting : settings) {
    leaves[setting.path] = described(
        fmt::format("{} [{}]", setting.meaning, describe_range(setting)), values_of(setting));
  }
  return leaves;
}

Keys leaves_of(const NodeKind& kind) {
  Keys leaves = leaves_in(kind.settings);
  if (scenario::has_parent(kind.type))
    leaves["parent"] = described("The root complex or a switch", name());
  return leaves;
}

/// Types of node may differ on what one path allows.
Keys leaves_of_any_node() {
  std::vector<Keys> owners{leaves_in(settings_catalogue().link)};
  for (const auto& entry : settings_catalogue().nodes) owners.push_back(leaves_of(entry));
  std::map<std::string, std::vector<json>> variants;
  for (const Keys& owner : owners) {
    for (const auto& [path, leaf] : owner) {
      std::vector<json>& known = variants[path];
      if (!is_among(leaf, known)) known.push_back(leaf);
    }
  }
  Keys leaves;
  for (const auto& [path, all] : variants)
    leaves[path] = all.size() > 1 ? any_of(all) : all.front();
  return leaves;
}

Keys leaves_of(const std::string& owner) {
  const scenario::SettingsCatalogue& catalogue = settings_catalogue();
  if (const SettingsSchema* schema = catalogue.schema_for(owner)) return leaves_in(*schema);
  const NodeKind* kind = find_named(catalogue.nodes, owner);
  return kind != nullptr ? leaves_of(*kind) : leaves_of_any_node();
}

/// A path may be cut into keys at any of its dots. `group` is empty, or ends in one.
Keys keys_below(const std::string& owner, const Keys& leaves, const std::string& group,
                Definitions& definitions) {
  Keys keys;
  for (const auto& leaf : leaves) {
    const std::string& path = leaf.first;
    if (!path.starts_with(group)) continue;
    for (std::size_t end = group.size(); end != std::string::npos;) {
      end = path.find('.', end + 1);
      const std::string part = path.substr(0, end);
      keys[part.substr(group.size())] = definitions.refer(owner + "." + part, [&] {
        const Keys inner = keys_below(owner, leaves, part + ".", definitions);
        if (!leaves.contains(part)) return mapping(inner);
        return inner.empty() ? leaves.at(part) : any_of({leaves.at(part), mapping(inner)});
      });
    }
  }
  return keys;
}

json all_settings_of(const std::string& owner, Definitions& definitions) {
  return definitions.refer(owner + "-settings",
                           [&] { return mapping(settings_of(owner, definitions)); });
}

void add_owner(Keys& keys, const std::string& name, const std::string& owner,
               Definitions& definitions) {
  keys[name] = all_settings_of(owner, definitions);
  for (const auto& [path, value] : settings_of(owner, definitions)) keys[name + "." + path] = value;
}

}  // namespace

Keys settings_of(const std::string& owner, Definitions& definitions) {
  return keys_below(owner, leaves_of(owner), "", definitions);
}

json assignments(Keys others, Definitions& definitions) {
  others["params"] = described("New values for params", named(real()));
  std::string reserved = "driver|sim";
  for (const auto& entry : others) reserved += "|" + entry.first;
  add_owner(others, "driver", "driver", definitions);
  add_owner(others, "sim", "sim", definitions);
  // Editors offer only keys that are spelled out, so these are given for the usual names.
  const scenario::Scenario usual = scenario::load_machine({}, settings_catalogue());
  for (const scenario::Node& node : usual.platform.nodes) {
    add_owner(others, node.name, node.kind, definitions);
  }

  const std::string any_node = fmt::format("^(?!({})($|[.]))[^.]+", reserved);
  Keys patterns{{any_node + "$", all_settings_of("node", definitions)}, {"^params[.]", real()}};
  for (const auto& [path, value] : settings_of("node", definitions)) {
    patterns[fmt::format("{}[.]{}$", any_node, boost::replace_all_copy(path, ".", "[.]"))] = value;
  }
  return with(mapping(others), "patternProperties", patterns);
}

}  // namespace uvasim::cli::schema
