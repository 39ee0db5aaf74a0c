#include "tools/uvasim/suggestions.hpp"

#include <fnmatch.h>

#include <filesystem>

#include "sim/formats/scenario/input/expression.hpp"
#include "sim/formats/scenario/machine/platform_reader.hpp"
#include "sim/host/files.hpp"
#include "tools/uvasim/common.hpp"

namespace uvasim::cli {
namespace {

/// What can be told of a run without loading it, which might start a compiler.
struct Outline {
  scenario::Platform platform;  // names and types only
  std::vector<std::string> params;
};

/// Null unless the name is that of a shipped workload or of a YAML file that can be read.
const scenario::Yaml* peek_at(const std::string& name, scenario::Documents& documents) {
  std::optional<std::string> file = scenario::preset_file(scenario::PresetKind::workload, name);
  std::error_code ignored;
  if (has_extension(name, {".yaml", ".yml"}) && std::filesystem::is_regular_file(name, ignored)) {
    file = name;
  }
  return file ? &documents.parse(read_source(*file, {})) : nullptr;
}

Outline outline_of(const Arguments& earlier) {
  Outline outline;
  scenario::Documents documents;
  const auto named = [&](const std::string& name) {
    return &documents.argument("", name).scalar();
  };
  scenario::Params values;
  try {
    const scenario::Yaml* platform = nullptr;
    const std::string subject = earlier.operands.empty() ? "" : earlier.operands.front().text;
    if (const scenario::Yaml* root = peek_at(subject, documents)) {
      platform = root->find("platform");
      if (const scenario::Yaml* params = root->find("params")) {
        for (const auto& entry : params->entries()) outline.params.push_back(entry.key->text());
        for (const auto& entry : params->entries())
          values.define(entry.key->text(), scenario::evaluate(*entry.value, values));
      }
    }
    if (scenario::preset_file(scenario::PresetKind::platform, subject)) platform = named(subject);
    if (const auto option = earlier.last(platform_option)) platform = named(option->text);
    if (platform != nullptr)
      outline.platform = read_platform(*platform, documents, settings_catalogue(), values).platform;
  } catch (const InputError&) {
    // The run will tell of it.
  }
  if (outline.platform.nodes.empty()) {
    outline.platform = scenario::load_machine({}, settings_catalogue()).platform;
  }
  return outline;
}

/// With their whole paths. A typed name with a '*' takes the place of the names that it matches.
SettingsSchema settings_for(const Arguments& earlier, const std::string& typed) {
  const Outline outline = outline_of(earlier);
  const std::string pattern = typed.substr(0, typed.find('.'));
  const scenario::SettingsCatalogue& catalogue = settings_catalogue();
  SettingsSchema all;
  const auto add = [&](const std::string& owner, const SettingsSchema& schema) {
    for (const SettingInfo& setting : schema) {
      all.push_back(setting);
      all.back().path = owner + "." + setting.path;
    }
  };
  const auto as_typed = [&](const std::string& name) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 ? pattern : name;
  };
  for (const scenario::Node& node : outline.platform.nodes) {
    add(as_typed(node.name), catalogue.kind(node.kind).settings);
  }
  for (const auto& link : outline.platform.links) add(as_typed(link.name), catalogue.link);
  add("driver", catalogue.driver);
  add("sim", catalogue.sim);
  for (const std::string& param : outline.params) add("params", {{.path = param}});
  return all;
}

Suggestions next_parts(const SettingsSchema& settings, const std::string& typed,
                       const std::string& ending) {
  Suggestions parts;
  for (const SettingInfo& setting : settings) {
    const std::size_t dot = setting.path.find('.', typed.size());
    parts.push_back(dot != std::string::npos ? Suggestion{setting.path.substr(0, dot + 1)}
                                             : Suggestion{setting.path + ending, setting.meaning});
  }
  return parts;
}

Suggestions values_to_offer(const SettingInfo& setting) {
  constexpr double most_offered = 8;
  if (setting.kind == SettingKind::flag) return {{"true"}, {"false"}};
  Suggestions values = as_suggestions(setting.choices);
  const Range& range = setting.range;
  if (setting.kind == SettingKind::count && range.max > 0 && range.max <= most_offered &&
      !range.powers_of_two) {
    for (int value = static_cast<int>(range.min); value <= range.max; ++value) {
      values.push_back({std::to_string(value)});
    }
  }
  return values;
}

Suggestions nodes_among(const Arguments& earlier, std::initializer_list<scenario::NodeType> types) {
  const scenario::Platform platform = outline_of(earlier).platform;
  Suggestions names;
  for (const scenario::NodeType type : types) {
    for (const auto node : platform.nodes_of(type)) names.push_back({platform.nodes[node].name});
  }
  return names;
}

}  // namespace

Suggestions as_suggestions(std::span<const std::string> words) {
  Suggestions suggestions;
  for (const std::string& word : words) suggestions.push_back({word});
  return suggestions;
}

void add_presets(Suggestions& suggestions, scenario::PresetKind kind) {
  for (const scenario::Preset& preset : scenario::presets(kind)) {
    suggestions.push_back({preset.name, preset.description});
  }
}

Suggestions suggest_gpus(const Arguments& earlier, const std::string& /*typed*/) {
  return nodes_among(earlier, {scenario::NodeType::gpu});
}

Suggestions suggest_processors(const Arguments& earlier, const std::string& /*typed*/) {
  using scenario::NodeType;
  return nodes_among(earlier, {NodeType::cpu, NodeType::gpu, NodeType::fpga});
}

Suggestions suggest_setting_paths(const Arguments& earlier, const std::string& typed) {
  return next_parts(settings_for(earlier, typed), typed, "");
}

Suggestions suggest_assignments(const Arguments& earlier, const std::string& typed) {
  const SettingsSchema settings = settings_for(earlier, typed);
  const std::size_t sign = typed.find('=');
  if (sign == std::string::npos) return next_parts(settings, typed, "=");
  const SettingInfo* setting = find_setting(settings, typed.substr(0, sign));
  return setting != nullptr ? values_to_offer(*setting) : Suggestions{};
}

}  // namespace uvasim::cli
